import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from arena.catalogue.fields.linting import SENTINEL
from arena.process.actions import answering
from arena.records.database import findings
from tests.cast import Running, refused, words
from tests.panels.cast import crowd
from tests.web.test_api import Api


class Council(Running):
    def __init__(self, people, members=3, write=True, **terms):
        self.members = crowd("Member", members)
        super().__init__(people, "council", {"member": self.members}, **terms)
        file = SimpleUploadedFile("a.py", b"class Cache:\n    def evict(self): ...\n")
        digest = self.do(answering.upload, people.chair, file=file).digest
        self.answer(people.chair, "inputs", path="src/cache.py", file=digest)
        self.advance()
        written = [
            self.answer(who, "candidates", candidate=f"Plan {n}")
            for n, who in enumerate(self.members)
            if write
        ]
        self.plans = {answer.voice: n for n, answer in enumerate(written)}

    def offered(self, member):
        """Each plan's number, by this member's label."""
        turn = Api(member).get("turns")["items"][0]
        return {one["label"]: int(one["text"].split()[1]) for one in turn["context"]["candidates"]}

    def ballot(self, member, scores, critique="Sound."):
        verdicts = (
            f"## Candidate {label}\nScore: {scores[n]}\n{critique}"
            for label, n in self.offered(member).items()
        )
        return "\n".join(["## Inputs read\n- src/cache.py", *verdicts, SENTINEL])

    def judge(self, *sheets, critique="Sound."):
        for member, scores in zip(self.members, sheets, strict=False):
            self.answer(member, "ballots", ballot=self.ballot(member, scores, critique))

    def ranks(self):
        return {
            self.plans[one["candidate"]]: one["rank"] for one in self.figures("tally")["placed"]
        }


def test_each_judge_has_their_own_labels_and_order_on_the_page_too(people, signed_in):
    council = Council(people, members=7)
    orders = [council.offered(member) for member in council.members]
    assert len({tuple(order.values()) for order in orders}) > 3
    page = words(signed_in(council.members[0]).get(council.url())).partition(
        "Your turn: Ballots closes"
    )
    shown = re.findall(r"Candidate ([A-G]) Member \d+ .*?Plan (\d)", "".join(page))
    assert [(label, int(n)) for label, n in shown] == list(orders[0].items())


def test_self_scores_are_dropped_and_each_judge_is_centred(people):
    council = Council(people)
    council.judge([10, 1, 2], [9, 10, 10], [6, 4, 0])
    assert council.ranks() == {2: 1, 0: 2, 1: 3}
    assert [one["score"] for one in council.figures("tally")["placed"]] == ["0.5", "0.25", "-0.75"]


def test_a_tie_goes_head_to_head_and_is_then_shared(people):
    council = Council(people, settings={"tier": 3})
    # The first two are level once centred, and the one judge of both prefers the first.
    council.judge([0, 5, 5], [1, 0, 5], [6, 4, 0])
    assert council.ranks() == {2: 1, 0: 2, 1: 3}
    assert council.figures("tally")["placed"][1]["tie"] == "Tied, and placed head to head."
    council.answer(people.chair, "next_tier", call="again")
    council.judge(*[[5, 5, 5]] * 3)
    assert council.ranks() == {0: 1, 1: 1, 2: 1}


def test_a_failing_ballot_goes_back_with_line_numbers_and_gets_no_sentinel(people):
    council = Council(people)
    member = council.members[0]
    good, api = council.ballot(member, [5, 5, 5]), Api(member)
    bad = (
        good.replace(SENTINEL, "")
        .replace("Sound.", "Test Member 2 wrote it.", 1)
        .replace("src/", "")
    )
    reply = api.post(f"turns/{council.arena.pk}.3/submit", {"answer": {"ballot": bad}}, expect=422)
    assert re.findall(r"([a-z-]+): line (\d+)", str(reply).replace("\\n", " "))[:3] == [
        ("unread-required-input", "1"),
        ("authorship-leak", "5"),
        ("missing-sentinel", "11"),
    ]
    with refused("invalid", "score Candidate A from 0 to 10"):
        council.answer(member, "ballots", ballot=good.replace("Score: 5", "Score: 11"))
    for score, why in (("4/5", "from 0 to 10"), ("5\nScore: 2", "Lines 4 and 5 give")):
        with refused("invalid", why):
            council.answer(member, "ballots", ballot=good.replace("Score: 5", f"Score: {score}"))
    assert council.answer(member, "ballots", ballot=good).values["ballot"]["text"] == good


def test_the_form_is_checked_by_the_same_validator(people, signed_in):
    council = Council(people)
    member, address = signed_in(council.members[0]), council.url("answer/ballots/")
    form = {
        f"ballot-{label}-{part}": "7" for label in "ABC" for part in ("score", "strengths", "risks")
    }
    form |= {"_do": "submit"}
    page = words(member.post(address, form | {"ballot-B-risks": "I wrote this one."}))
    assert "unread-required-input" in page and "claims authorship" in page
    assert member.post(address, form | {"ballot-read-0": "on"}).status_code == 302


def test_a_candidate_that_names_its_maker_is_refused_unless_that_is_the_topic(people):
    council = Council(people, write=False, question="Should we move from Codex?")
    for candidate in ("By Test Member 1.", "As Claude, I suggest caching."):
        with refused("invalid", "authorship-leak: line 1"):
            council.answer(council.members[0], "candidates", candidate=candidate)
    council.answer(council.members[0], "candidates", candidate="Keep Codex. I wrote this in haste.")


@pytest.mark.parametrize(
    ("critique", "checks", "decision"),
    [
        (
            "`Cache.evict` at cache.py:2.",
            {"cache.py:2": "holds", "Cache.evict": "holds"},
            "Cleared",
        ),
        ("It returns `None`.", {"None": "not_cited"}, "Cleared"),
        ("See src/cache.py:9.", {"src/cache.py:9": "not_cited"}, "Not cleared"),
        ("See src/cache.py:1-2.", {"src/cache.py:1-2": "fails"}, "Not cleared"),
        ("See src/cache.py:3 and `purge`.", {"src/cache.py:3": "holds"}, "Not cleared"),
    ],
)
def test_a_second_tier_and_the_citation_check_come_before_hand_off(
    people, signed_in, critique, checks, decision
):
    council = Council(people, members=4, settings={"tier": 2})
    council.judge(*[[9, 8, 2, 1]] * 3, critique=critique)
    council.advance()
    assert "3 of 4 members gave a ballot." in words(signed_in(people.spectator).get(council.url()))
    council.answer(people.chair, "next_tier", call="again")
    assert set(council.offered(council.members[3]).values()) == {0, 1}
    council.judge(*[[3, 9]] * 4)
    council.answer(
        people.chair,
        "synthesis",
        synthesis="Plan 1.",
        grafts={next(iter(council.plans)): "Its tests."},
    )
    if "Cache.evict" in checks:
        with refused("invalid", "cache.py:2 and Cache.evict"):
            council.answer(people.chair, "citation_check", checks={})
    council.answer(people.chair, "citation_check", checks=checks)
    assert (
        council.outcome.decision == f"No. {list(council.plans)[1]} wins · {decision} for hand-off"
    )
    assert findings(council.arena) == []


def test_a_judge_who_gives_no_ballot_is_reported(people, signed_in):
    council = Council(people, members=4)
    council.judge([1, 2, 3, 4], [1, 2, 3, 4], [1, 2, 3, 4])
    council.advance()

    assert "3 of 4 members gave a ballot." in words(signed_in(people.chair).get(council.url()))
