"""The map, its outline, and its export."""

from itertools import combinations

from django.db import connection
from django.test.utils import CaptureQueriesContext

from arena.arguments.drawing import map as argument_map
from arena.arguments.queries.statements import ArgumentStatement, ArgumentView
from arena.methods.arguments import ReplyLink, Threads
from tests import caches
from tests.cast import words


def test_argdown_has_each_relation_and_peoples_words_stay_words(argued, people, signed_in):
    undercut = argued.say("skeptic", "undercut", "T1", "See [this] <that> #tag // not a comment")
    argued.say("theorist", "rebut", undercut, "No.")
    argued.say("theorist", "ask", "S1", "How\nsmall?")
    argued.argue("expert", argument="==Both are right==")
    assert signed_in(people.spectator).get(argued.url("map.argdown")).content.decode() == (
        "[The claim]: Plaque removal slows decline\n"
        "  + <T1>: Two antibodies slowed decline #standing"
        ' {"speaker": "Theorist", "sources": ["pmid:36449413", "pmid:37459141"]}\n'
        "    _ <T1.1>: See \\[this\\] \\<that\\> \\#tag \\// not a comment #contested"
        ' {"speaker": "Skeptic", "sources": []}\n'
        '      - <T1.2>: No. #unanswered {"speaker": "Theorist", "sources": []}\n'
        "  + <T2>: it holds at every stage #unanswered"
        ' {"speaker": "Theorist", "sources": ["pmid:36449413"]}\n'
        "  - <S1>: the effect is too small to notice #standing"
        ' {"speaker": "Skeptic", "sources": []}\n'
        "    // S1.1, on S1. Theorist asks: How small?\n"
        "\n"
        '<E1>: Both are right #unanswered {"speaker": "Domain Expert", "sources": []}\n'
    )


def test_the_map_can_be_cut_down_to_one_status_or_speaker(argued, people, signed_in):
    argued.say("skeptic", "rebut", "T1")
    client = signed_in(people.spectator)

    def shown(query):
        return [
            box.said.label for box in client.get(argued.url(f"map/?{query}")).context["map"].boxes
        ]

    assert shown("") == ["T1", "T1.1", "T2", "S1"]
    assert shown("status=unanswered") == ["T2", "S1"] and shown("speaker=S") == ["S1"]
    outline = client.get(argued.url("map/?outline"))
    assert b"<svg" not in outline.content and "T1.1 · Skeptic rebuts T1 unanswered" in words(
        outline
    )


def test_no_two_boxes_overlap_among_a_hundred_points_with_their_replies():
    links = [
        ReplyLink(f"T{n}.{m}", f"T{n}.{m // 2}" if m > 1 else f"T{n}", "S", "rebut")
        for n in range(1, 101)
        for m in range(1, n % 6)
    ]
    links += [
        ReplyLink(f"T6.{m}", f"T6.{m - 1}".removesuffix(".0"), "S", "rebut") for m in range(1, 37)
    ]
    said = [(f"T{n}", "", "point") for n in range(1, 101)] + [
        (r.label, r.to, r.move) for r in links
    ]
    statements = {
        one[0]: ArgumentStatement(*one, "T", "Theorist", "grey", None, "x", False) for one in said
    }
    argument = ArgumentView(statements, Threads(links))
    drawn = argument_map.drawn(argument, "A claim", argument.points)

    assert len(drawn.boxes) == len(statements) and drawn.width < 1120
    assert argument_map.drawn(ArgumentView(statements), "A claim", argument.points).height < 2400
    for one, other in combinations(drawn.boxes, 2):
        assert (
            abs(one.x - other.x) > argument_map.WIDTH or abs(one.y - other.y) > argument_map.HEIGHT
        )


def test_more_replies_take_no_more_queries(argued, people, signed_in):
    client = signed_in(people.theorist)

    def queries():
        counts = []
        for page in ("", "map/", "points/T1/"):
            caches.forget()
            with CaptureQueriesContext(connection) as made:
                client.get(argued.url(page))
            counts.append(len(made))
        return counts

    def exchange(number):
        argued.say("theorist", "rebut", argued.say("skeptic", "rebut", "T1", f"No {number}."))
        argued.say("spectator", "question", "T1", f"Why {number}?")

    exchange(0)
    queries()
    few = queries()
    exchange(1)
    exchange(2)
    assert queries() == few
