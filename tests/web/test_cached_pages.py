"""What is kept of an arena's page is never shown past a change, or to the wrong viewer."""

import hashlib
import re
from functools import partial

import pytest
from django.db import connection
from django.db.models.signals import post_init
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from arena.base import caches, markup
from arena.evidence import prose
from arena.evidence.models import Source
from arena.people.actions import create_agent, update_profile
from arena.process.actions import comments, remedies
from arena.process.models import Contribution
from arena.reading import renderings
from arena.reading.history import open_arena
from arena.reading.models import Rendering
from arena.reading.waiting import waiting_count
from arena.web import first_use
from arena.web.views.shared_regions import SharedRegions
from governance.actions import moderation
from tests.cast import SOURCE, Debate, Running, Trial, cite, officer, words
from tests.panels.cast import crowd

pytestmark = pytest.mark.postgres


def cards_drawn(response):
    return [template.name for template in response.templates].count(
        "reading/contribution_card.html"
    )


def answers_read(view):
    """The ids of the answers whose text it loads."""
    with CaptureQueriesContext(connection) as queries:
        view()
    texts = (
        q["sql"] for q in queries if re.search(r'"values".* FROM "?process_contribution', q["sql"])
    )
    return {int(pk) for sql in texts for pk in re.findall(r"\d+", sql.rpartition("WHERE")[2])}


@pytest.fixture
def argued(debate):
    return debate.play_to("expert")


def remembering(client, running):
    first, again = client.get(running.url()), client.get(running.url())
    assert not cards_drawn(again) and words(first) == words(again)
    return lambda: client.get(running.url())


def test_a_new_turn_draws_one_card_and_reads_one_answer(people, argued, signed_in):
    view = remembering(signed_in(people.spectator), argued)
    Debate(people).play_to("skeptic")
    assert answers_read(view) == set()

    argued.argue("expert", citations=[cite("pmid:7")])
    page = view()
    assert "The case of the expert." in words(page) and cards_drawn(page) == 1

    argued.play_to("synthesizer")
    view()
    said = argued.argue("synthesizer")
    assert answers_read(view) == {said.pk}


def test_a_new_turn_loads_no_earlier_answer(people, argued, signed_in):
    argued.play_to("another_cycle").call("again")
    view, loaded = remembering(signed_in(people.theorist), argued), set()
    said = argued.argue("theorist", argument="==A point==")

    def note(instance, **_):
        loaded.add(instance.pk)

    post_init.connect(note, Contribution)
    view()
    post_init.disconnect(note, Contribution)

    assert loaded == {said.pk}


def test_viewers_who_see_the_same_card_share_it(people, argued, signed_in):
    assert cards_drawn(signed_in(people.spectator).get(argued.url())) == 2
    assert cards_drawn(signed_in(people.expert).get(argued.url())) == 0
    # Theirs offers a correction.
    assert cards_drawn(signed_in(people.skeptic).get(argued.url())) == 1


def test_a_sealed_answer_s_text_is_loaded_only_for_its_author(people, clock, signed_in):
    trial = Trial(people).play_to("verdicts")
    sealed = {one.pk for one in trial.vote(trial.jurors[0], "proven", "proven")}

    for juror, read in ((trial.jurors[1], set()), (trial.jurors[0], sealed)):
        caches.clear_all()
        client = signed_in(juror)
        assert answers_read(lambda client=client: client.get(trial.url())) == read


def test_a_retraction_shows_at_once(people, debate, signed_in):
    debate.play_to("theorist").argue("theorist", argument="As PMID 36449413 shows.")
    view = remembering(signed_in(people.spectator), debate)

    Source.objects.filter(names__ref=SOURCE).update(standing="retracted")

    assert "As PMID 36449413 (retracted) shows." in words(view())


def test_a_change_that_is_no_event_shows_at_once(people, argued, signed_in):
    view = remembering(signed_in(people.spectator), argued)

    update_profile(actor=people.skeptic, name="Renamed", affiliations="", orcid="", time_zone="")

    assert "Renamed" in words(view()) and "Test Skeptic" not in words(view())


def test_nobody_is_given_another_s_page(people, clock, signed_in):
    trial = Trial(people).play_to("verdicts")
    trial.vote(trial.jurors[0], "proven", "proven", reasons="Sealed words.")

    assert "Sealed words." in words(remembering(signed_in(trial.jurors[0]), trial)())

    assert "Sealed words." not in words(signed_in(trial.jurors[1]).get(trial.url()))
    assert signed_in(None).get(trial.url()).status_code == 404


def test_owners_of_judging_agents_are_not_given_each_other_s_order(people, clock, signed_in):
    owners = [people.theorist, people.skeptic]
    members = [*(create_agent(actor=one, name="Agent") for one in owners), *crowd("Member", 6)]
    council = Running(people, "council", {"member": members})
    council.advance()
    for n, member in enumerate(members):
        council.answer(member, "candidates", candidate=f"Plan {n}")

    def order(owner):
        return re.findall(r"Plan (\d)", words(signed_in(owner).get(council.url())))

    _, after_the_other = map(order, owners)
    caches.clear_all()

    assert len(after_the_other) == len(members) and after_the_other == order(owners[1])


def test_it_does_not_outlive_a_recusal(people, clock, signed_in):
    trial = Trial(people, jury=4).play_to("verdicts")
    view = remembering(signed_in(trial.jurors[0]), trial)

    trial.disclose(trial.jurors[0], steps_aside=True)

    assert view().status_code == 403 and "Data were invented" not in words(view())


def test_it_does_not_outlive_an_erasure(people, argued, signed_in):
    view = remembering(signed_in(people.spectator), argued)
    assert "The case of the skeptic." in words(view())

    said = argued.arena.contributions.get(role="skeptic", stage__phase="skeptic")
    officers = {"by": people.chair, "seconder": people.administrator}
    remedies.erase(argued.arena, said, ["argument"], "Private.", **officers)

    assert "The case of the skeptic." not in words(view())


def test_a_form_goes_when_its_deadline_passes(people, debate, clock, signed_in):
    clock.forward(hours=24, seconds=-1)
    view = remembering(signed_in(people.spectator), debate)
    assert "How convinced" in words(view())

    clock.forward(seconds=2)

    assert "How convinced" not in words(view())


def test_each_browser_s_forms_carry_its_own_token(people, debate):
    for _ in range(2):
        browser = Client(enforce_csrf_checks=True)
        browser.force_login(people.expert)
        page = browser.get(debate.url())
        tokens = set(
            re.findall(r'"csrfmiddlewaretoken" value="(\w+)"', page.text.split("<main")[1])
        )
        forms = [{"csrfmiddlewaretoken": token} for token in tokens]
        replies = [browser.post(debate.url("answer/theorist/discard/"), form) for form in forms]
        assert {reply.status_code for reply in replies} == {302}


def test_a_refresh_sends_only_what_the_page_lacks(people, argued, signed_in):
    client = signed_in(people.theorist)
    regions = client.get(argued.url("refresh/")).json()["regions"]
    shown = {name: ".".join(block["tag"] for block in blocks) for name, blocks in regions.items()}
    assert re.findall(r'data-tag="(\w+)"', client.get(argued.url()).text).count(shown["steps"]) == 1
    assert client.get(argued.url("refresh/"), shown).json()["regions"] == {}

    said = argued.argue("expert")

    regions = client.get(argued.url("refresh/"), shown).json()["regions"]
    sent = [block["id"] for blocks in regions.values() for block in blocks if "html" in block]
    assert len(regions["transcript"]) == 3 and "heading" not in regions
    assert sorted(sent) == sorted(
        [
            f"c-{said.key}",
            "prompts-block",
            "task-nominations",
            "evidence-block",
            "seats-block",
            "status-block",
            "steps-block",
        ]
    )


def test_members_are_listed_only_once_the_chair_opens_the_swap(people, argued, signed_in):
    chair, other = signed_in(people.chair), signed_in(people.expert)

    assert "Test Outsider" not in chair.get(argued.url()).text
    assert "Test Outsider" in chair.get(argued.url("?swap")).text
    assert "Test Outsider" not in other.get(argued.url("?swap")).text


def test_the_masthead_counts_follow_each_turn(people, debate, signed_in):
    def count(person):
        page = signed_in(person).get(debate.url()).text
        return int(re.search(r'id="waiting"[^>]*>(\d+)', page)[1])

    counts = []
    for phase in ("theorist", "skeptic", "expert"):
        debate.play_to(phase)
        counts.append((count(people.theorist), count(people.skeptic)))

    assert counts == [(1, 0), (0, 1), (0, 0)]


def test_the_masthead_count_follows_duties_that_are_in_no_arena_s_record(people, argued):
    moderator, said = officer(people, "moderator"), argued.arena.contributions.last().key
    counts = [waiting_count(moderator)]

    report = argued.do(moderation.report, people.spectator, said=said, reason="Rude.")
    counts.append(waiting_count(moderator))
    moderation.decide(actor=moderator, report=report, action="dismiss", reason="It is not.")

    assert [*counts, waiting_count(moderator)] == [0, 1, 0]


def test_a_card_has_one_revision_in_every_time_zone(people, argued):
    def drawn(zone):
        with timezone.override(zone):
            return SharedRegions(open_arena(people.spectator, argued.arena.pk)).regions[
                "transcript"
            ]

    here, there = drawn("UTC"), drawn("Asia/Tokyo")

    assert [block.html for block in here] != [block.html for block in there]
    assert [block.revision for block in here] == [block.revision for block in there]


def test_a_new_server_prepares_itself_without_reading_any_arena(argued):
    first_use.compile_templates()

    assert answers_read(first_use.prepare_thread) == set()


def only_for(arena, store, visited):
    if visited != arena:
        raise KeyboardInterrupt
    store(visited)


class TestStoredProse:
    @pytest.fixture
    def laid_out(self, monkeypatch):
        """The texts that are parsed from now on, in a process that has just started."""
        caches.clear_all()
        texts, parse = [], markup.parse
        monkeypatch.setattr(markup, "parse", lambda t, **how: texts.append(t) or parse(t, **how))
        return texts

    @pytest.fixture
    def asked(self, people, argued):
        argued.do(comments.comment, people.spectator, kind="question", text="Why *now*?")
        return argued

    def test_no_reader_lays_it_out(self, people, asked, signed_in, laid_out):
        page = signed_in(people.spectator).get(asked.url())

        assert "<em>now</em>" in page.text and "The case of the skeptic." in page.text
        assert laid_out == []

    @pytest.mark.parametrize("left", ["by another renderer", "none"])
    def test_an_upgrade_makes_it_again(self, people, asked, signed_in, left):
        before = list(Rendering.objects.order_by("pk").values_list("renderer", "layouts"))
        for stored in Rendering.objects.all():
            stored.renderer, stored.layouts = "0", dict.fromkeys(stored.layouts, ("Stale.",))
            stored.delete() if left == "none" else stored.save()
        page = words(signed_in(people.spectator).get(asked.url()))
        assert "The case of the skeptic." in page and "Stale." not in page

        renderings.bring_up_to_date()

        assert list(Rendering.objects.order_by("pk").values_list("renderer", "layouts")) == before

    def test_an_upgrade_that_is_interrupted_is_made_again(self, people, asked, monkeypatch):
        Debate(people).play_to("skeptic")
        stored = Rendering.objects.count()
        Rendering.objects.all().delete()
        store = renderings.store_again

        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(renderings, "store_again", partial(only_for, asked.arena, store))
            renderings.bring_up_to_date()
        renderings.bring_up_to_date()

        assert Rendering.objects.count() == stored

    def test_a_site_without_prose_is_gone_through_only_once(self, debate, monkeypatch):
        visited = []
        monkeypatch.setattr(renderings, "store_again", visited.append)

        renderings.bring_up_to_date()
        renderings.bring_up_to_date()

        assert visited == [debate.arena]

    def test_no_reader_draws_a_scorecard(self, people, debate, signed_in):
        debate.play_to("another_cycle")
        caches.clear_all()

        page = signed_in(people.spectator).get(debate.url())

        card = re.search(r'<article.*?class="scores".*?</article>', page.text, re.DOTALL)
        drawn = [template.name for template in page.templates]
        assert card and drawn.count("fields/rubric.html") == drawn.count("rules/assessment.html")

    def test_an_erasure_deletes_it(self, people, asked):
        said = asked.arena.contributions.get(stage__phase="skeptic")
        officers = {"by": people.chair, "seconder": people.administrator}

        remedies.erase(asked.arena, said, ["argument"], "Private.", **officers)

        kept = str(list(Rendering.objects.values_list("layouts")))
        assert "case of the theorist" in kept and "case of the skeptic" not in kept

    def test_a_change_of_layout_needs_a_new_version(self):
        text = (
            "# A\n>50% *b* **c** `d` x^2^ H~2~O $\\frac12$ PMID 7 https://e.example/f[^1]\ng\n\n"
            "> h\n\n1) i\n3) j\n\n+ k\n\nl\tm\n1\t2\n\n|n|\n|-|\n|o|\n\n```\np\n```\n\n[^1]: q"
        )
        made = hashlib.sha256(repr(prose.Layouts().of(text)).encode()).hexdigest()[:12]

        assert (prose.LAYOUT_VERSION, made) == (1, "ba830d0d793d")
