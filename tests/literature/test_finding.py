"""Searching the library, and then the services."""

import json
import re

import pytest

from arena.evidence.designs import suggested_design
from arena.evidence.services import crossref, europepmc, pubmed, searching
from arena.evidence.services.abstracts import from_markup
from arena.evidence.services.queries import LiteratureQuery
from arena.evidence.works import work as publication
from arena.literature.actions.searching import MOST_SEARCHES, forget_old_searches, start
from arena.literature.models import OutsideSearch
from arena.literature.queries.finding import FoundWork, key_words, merged, outcome_of
from tests.cast import Debate, cite, refused, words
from tests.literature import cast
from tests.literature.cast import CLOSED, OPEN, RESTRICTED, TITLES, esearch, listing, record, work
from tests.services import article
from tests.web.test_api import Api

SEARCH, ESEARCH = "/evidence/searches/", "/pubmed/esearch.fcgi"


def found(clock, person, words="sleep", ref="", **more):
    search = start(actor=person, query=LiteratureQuery(words, **more), ref=ref)
    work(clock)
    return outcome_of(person, search.key)


def refs(outcome):
    return [row.identifier.ref for row in outcome.works]


def sent_to(services, path):
    return [query for asked, query in services.asked if asked == path]


def test_nothing_leaves_until_the_person_asks_and_they_are_told_where_it_goes(
    debate, people, clock, literature, signed_in
):
    debate.argue("theorist", citations=[cite(OPEN)])
    work(clock)
    literature.asked.clear()
    client = signed_in(people.skeptic)

    typed = words(client.get(debate.url("find/?q=tea")))
    work(clock)
    before = list(literature.asked)
    at_once = client.post(SEARCH, {"q": "tea", "arena": debate.arena.pk}, follow=True)
    work(clock)
    later = words(client.get(at_once.redirect_chain[0][0]))

    assert before == [] and "Tea for sleep" in typed and "Cocoa" not in typed
    assert "Search PubMed, Europe PMC and Crossref This sends “tea” to them" in typed
    assert "Tea for sleep" in words(at_once) and "PubMed: searching…" in words(at_once)
    assert later.count("Tea for sleep") == 1 and "Cocoa for sleep" in later
    assert "randomised trial open access In the library, PubMed, Europe PMC" in later
    assert "Test Skeptic" not in str(literature.asked) and "Plaque" not in str(literature.asked)


def test_one_work_is_one_row_with_the_worst_that_any_service_says(people, clock, literature):
    literature.articles[OPEN[5:]] = article(OPEN[5:], TITLES[OPEN], doi="10.5555/tea")
    by = [{"name": "The Test Group"}]
    literature.replies["/crossref/works"] = cast.crossref_list(
        {"DOI": "10.5555/TEA", "title": ["RETRACTED: Tea for sleep"]},
        {"DOI": "10.5555/cocoa", "title": ["Cocoa for Sleep"], "author": by, "issued": [2020]},
        {"DOI": "10.1101/2020.1", "title": [TITLES[CLOSED]], "author": by, "issued": [2020]},
        {"DOI": "10.5555/tea.t001", "title": ["Table 1"], "type": "component"},
    )

    rows = found(clock, people.outsider).works

    assert [(row.identifier.ref, row.work.standing, len(row.found_in)) for row in rows] == [
        (OPEN, "retracted", 3),
        (RESTRICTED, "", 3),
        (CLOSED, "", 2),
        ("doi:10.1101/2020.1", "", 1),
    ]


def test_a_row_with_both_identifiers_joins_two_and_a_notice_stays_apart():
    def row(*named):
        return FoundWork(publication(title="T", refs=named))

    rows = merged([[row("pmid:1"), row("doi:10.5555/a")], [row("pmid:1", "doi:10.5555/a")]])
    with_notice = merged([rows, [row("pmid:2", "doi:10.5555/a")]])

    assert [sorted(one.work.refs) for one in rows] == [["doi:10.5555/a", "pmid:1"]]
    assert [one.identifier.ref for one in with_notice] == ["pmid:1", "pmid:2"]


@pytest.mark.parametrize("typed", ["Braak 2003", "braak et al. (2003)", "Braak & Braak, 2003a"])
def test_an_author_and_a_year_ask_for_that_year(typed, people, clock, literature):
    theirs = record("pmid:70000301", authorString="Braak H, Del Tredici K.", pubYear="2003")
    literature.replies["/europepmc/search"] = listing(record(OPEN), theirs)

    outcome = found(clock, people.outsider, typed)

    assert outcome.works[0].work.short_name == "Braak 2003"
    assert sent_to(literature, ESEARCH)[0]["term"].startswith("(braak[au] AND 2003[dp]) OR")
    assert 'AUTH:"braak" AND PUB_YEAR:2003' in sent_to(literature, "/europepmc/search")[0]["query"]


def test_a_year_among_words_is_only_a_word():
    assert LiteratureQuery("coronavirus disease 2019").for_pubmed() == "coronavirus disease 2019"


def test_a_whole_title_comes_first(people, clock, literature):
    assert refs(found(clock, people.outsider, "Coffee and waking at night."))[0] == CLOSED


def test_filters_go_to_the_services_that_can_apply_them(people, clock, literature):
    trials = found(clock, people.outsider, design="randomised_trial", first_year=2019)
    old = found(clock, people.outsider, last_year=2010)

    cohorts = found(clock, people.outsider, design="cohort")

    assert (refs(trials), refs(old)) == (list(TITLES), [])
    assert [len(one.services) for one in (old, trials, cohorts)] == [3, 2, 1]
    assert 'PUB_TYPE:"Randomized' in sent_to(literature, "/europepmc/search")[0]["query"]
    asked = sent_to(literature, ESEARCH)[0]["term"]
    assert asked == '(sleep) AND (2019:2199[dp]) AND ("Randomized Controlled Trial"[pt])'


def test_the_library_is_filtered_too_and_needs_no_service(people, clock, signed_in, settings):
    debate = Debate(people).play_to("theorist")
    cited = [
        cite("pmid:1", label="Braak 2003", design="cohort"),
        cite("pmid:2", label="Other 2003"),
    ]
    debate.argue("theorist", citations=cited)
    client = signed_in(people.outsider)

    def listed(query):
        page = words(client.get(f"/evidence/?{query}"))
        return [number for number in "12" if f"PMID {number} " in page]

    assert listed("q=Braak+et+al.+2003") == listed("design=cohort") == ["1"]
    assert listed("q=2003") == ["1", "2"] and listed("from=2000") == []
    assert "only its own library is searched" in words(client.get("/evidence/?q=tea"))
    assert "calls no outside service" in words(client.post(SEARCH, {"q": "tea"}))
    assert not OutsideSearch.objects.exists()


@pytest.mark.parametrize(
    ("typed", "saying"),
    [
        ({"q": "tea", "from": "03"}, "four digits"),
        ({"q": "tea", "from": "2020", "to": "2010"}, "before the first"),
        ({"q": "tea", "design": "best"}, "Choose meta_analysis"),
        ({"q": "tea", "design": "replication"}, "do not index that design"),
        ({"q": "[*]"}, "Type some words"),
        ({"q": "a" * 301}, "300"),
        ({"kind": "citing", "ref": "doi:10.5555/a"}, "Only a source that PubMed has"),
    ],
)
def test_a_search_that_cannot_be_made_says_why(typed, saying, people, literature, signed_in):
    response = signed_in(people.outsider).post(SEARCH, typed)

    assert response.status_code == 422 and saying in words(response)
    assert not OutsideSearch.objects.exists()


def test_what_is_typed_is_never_an_operator():
    query = LiteratureQuery('tea NOT (milk*) OR "x"[au] AUTH:y & p.E1317Q')

    assert query.for_pubmed() == query.for_europepmc() == "tea milk x au AUTH y p.E1317Q"


@pytest.mark.parametrize(
    ("reply", "saying"),
    [
        ((429, '{"api-key": "192.0.2.7"}', {}), "it asked Crux to slow down"),
        ((502, "", {}), "it answered with error 502"),
        ('{"version": "6.9"}', "its reply could not be read"),
    ],
)
def test_one_service_failing_leaves_the_others(reply, saying, people, clock, literature):
    literature.replies["/europepmc/search"] = reply

    outcome = found(clock, people.outsider)

    assert refs(outcome) == list(TITLES) and not outcome.is_waiting
    assert [(one.state, one.note) for one in outcome.services] == [
        ("answered", ""),
        ("failed", saying),
        ("answered", ""),
    ]


def test_with_no_worker_a_search_ends_in_time_and_is_forgotten(people, clock, literature):
    key = start(actor=people.outsider, query=LiteratureQuery("tea")).key
    clock.forward(seconds=46)

    assert {one.note for one in outcome_of(people.outsider, key).services} == {
        "it did not answer in time"
    }
    with refused("not-found"):
        outcome_of(people.chair, key)
    clock.forward(days=1)
    forget_old_searches()
    assert not OutsideSearch.objects.exists() and literature.asked == []


def test_searching_is_limited(people, literature):
    for _ in range(MOST_SEARCHES):
        start(actor=people.outsider, query=LiteratureQuery("tea"))

    with refused("too-many", "60 outside searches in 10 minutes"):
        start(actor=people.outsider, query=LiteratureQuery("tea"))


def test_a_result_does_not_tell_that_a_source_was_cited_in_private(people, clock, literature):
    private = Debate(people, audience="invited").play_to("theorist")
    private.argue("theorist", citations=[cite(OPEN)])
    work(clock)

    assert not any(row.listed for row in found(clock, people.outsider).works)
    assert [bool(row.listed) for row in found(clock, people.skeptic).works] == [True, False, False]


def test_from_a_source_to_what_cites_it_and_what_is_like_it(people, clock, literature):
    def links(query):
        ids = [OPEN, CLOSED] if query["linkname"] == "pubmed_pubmed" else [RESTRICTED]
        listed = "".join(f"<Link><Id>{ref[5:]}</Id></Link>" for ref in ids)
        named = f"<LinkName>{query['linkname']}</LinkName>"
        return (
            f"<eLinkResult><LinkSet><LinkSetDb>{named}{listed}</LinkSetDb></LinkSet></eLinkResult>"
        )

    literature.replies["/pubmed/elink.fcgi"] = links
    citing = {"citation": [record(RESTRICTED), {"source": "PPR", "id": "PPR1", "title": "No DOI"}]}
    citations = json.dumps({"hitCount": 2, "citationList": citing})
    literature.replies[f"/europepmc/MED/{OPEN[5:]}/citations"] = citations

    assert refs(found(clock, people.outsider, "", OPEN, kind="citing")) == [RESTRICTED]
    assert refs(found(clock, people.outsider, "", OPEN, kind="similar")) == [CLOSED]


def test_a_point_offers_a_search_against_it(debate, people, clock, literature, signed_in):
    debate.argue(
        "theorist",
        argument="==Green tea reduces insomnia in adults== PMID:36449413",
        citations=[cite(title="Tea for insomnia")],
    )
    client = signed_in(people.skeptic)

    offered = client.get(debate.url("points/T1/")).text
    literature.replies |= {ESEARCH: esearch(), "/europepmc/search": listing()}
    against = found(clock, people.skeptic, "tea insomnia", kind="against")

    assert against.works == []
    assert key_words("5-HT depletion substantially lowers mood") == "5-HT depletion mood"
    assert "find/?kind=against&amp;q=Green%20tea%20insomnia%20adults" in offered
    assert sent_to(literature, ESEARCH)[0]["term"].startswith(
        '(tea insomnia) AND ("no effect"[tiab] OR'
    )
    assert key_words(
        "Two antibodies that remove plaque slowed clinical decline over 18 months"
    ) == ("antibodies plaque clinical decline")


@pytest.mark.parametrize(
    ("claim", "sought"),
    [
        (
            "In healthy adults, a 60-minute nap improves recall of word pairs",
            "nap recall word pairs",
        ),
        (
            "Daily vitamin supplements of 2000 IU reduce the incidence of invasive cancer "
            "in adults compared with placebo",
            "vitamin supplements invasive cancer",
        ),
    ],
)
def test_a_sharp_claim_is_sought_by_its_cause_and_effect(claim, sought):
    assert key_words(claim) == sought


def test_one_click_puts_a_result_in_the_draft_with_its_design_and_name(
    debate, people, clock, signed_in
):
    client = signed_in(people.theorist)
    results = client.post(SEARCH, {"q": "sleep"}).url
    work(clock)
    assert f'action="{debate.url("cite/")}"' in client.get(results).text

    client.post(debate.url("cite/"), {"ref": OPEN})
    work(clock)
    form = client.get(debate.url("answer/theorist/")).text
    [stance] = re.findall(r'name="(citations-\w+-stance)"', form)
    typed = {"argument": "Tea helps PMID:70000201.", stance: "supports", "_do": "submit"}
    page = client.post(debate.url("answer/theorist/"), typed, follow=True).text

    assert '<option value="randomised_trial" selected>' in form
    assert debate.arena.contributions.last().values["citations"] == [
        cite(OPEN, title="", label="The Test Group 2020")
    ]
    assert f'data-source="{OPEN}">The Test Group 2020</a>' in page


def test_a_program_searches(people, clock, literature):
    api = Api(people.outsider)

    begun = api.post("literature/searches", {"q": "sleep"})
    work(clock)
    ended = api.get(f"literature/searches/{begun['key']}")

    assert (begun["waiting"], begun["works"], ended["waiting"]) == (True, [], False)
    assert [(w["ref"], w["design"], w["access"], w["abstract"]) for w in ended["works"]] == [
        (ref, "randomised_trial", access, [cast.ABSTRACT])
        for ref, access in ((OPEN, "open"), (RESTRICTED, "open"), (CLOSED, ""))
    ]


@pytest.mark.parametrize(
    ("types", "headings", "design"),
    [
        (["Randomized Controlled Trial", "Meta-Analysis"], ["Humans"], "meta_analysis"),
        (["review-article", "systematic-review"], [], "systematic_review"),
        (["Randomized Controlled Trial"], ["Humans", "Prospective Studies"], "randomised_trial"),
        (["Randomized Controlled Trial"], ["Animals"], "animal"),
        (["Clinical Trial Protocol", "Randomized Controlled Trial"], ["Humans"], ""),
        (["Review"], ["Animals"], "review"),
        (["Journal Article"], ["Humans", "Cell Line"], "in_vitro"),
        (["Journal Article"], ["Humans", "Aged", "Cell Line"], ""),
        (["Observational Study"], ["Humans", "Cohort Studies"], "cohort"),
        (["Case Reports", "Review"], ["Humans"], "case_series"),
        (["Comment", "Randomized Controlled Trial"], [], "randomised_trial"),
        (["Clinical Trial, Phase I"], ["Humans", "Prospective Studies"], ""),
        ([], ["Animals", "Humans", "Mice, Transgenic", "Cells, Cultured"], "animal"),
        (["Journal Article"], [], ""),
    ],
)
def test_a_design_is_suggested_only_where_the_index_tells(types, headings, design):
    assert suggested_design(types, headings) == design


def test_an_abstract_loses_its_markup_and_keeps_its_signs():
    written = "<h4>Results</h4>Of 10<sup>5</sup>, a <b and c> d, p&lt;0.05.<h4>So</h4><i>Yes</i>."

    assert from_markup(written) == ("Results: Of 10⁵, a <b and c> d, p<0.05.", "So: Yes.")


def test_the_services_recorded_replies_are_read(reference_data, literature):
    """Covers literature/europepmc_*.json, crossref_title_query.json, elink_cited_by.xml and
    esearch_dropped_term.json."""

    def reply(name):
        return (reference_data / "literature" / name).read_bytes()

    _, [core] = europepmc.read_list(reply("europepmc_core.json"))
    _, [best] = crossref.read_list(reply("crossref_title_query.json"))
    total, citing = europepmc.read_list(reply("europepmc_citations.json"))
    lite = europepmc.read_list(reply("europepmc_lite.json"))[1]
    literature.replies[ESEARCH] = reply("esearch_dropped_term.json")
    dropped = searching.search("pubmed", LiteratureQuery("APC p.E1317Q"))

    assert (core.short_name, core.access, len(core.refs)) == ("Zhou 2012", "open", 3)
    assert "changes>2 fold" in core.abstract[0]
    assert europepmc.read_availability(reply("europepmc_core.json"), "pmid:22338609") == (
        europepmc.Availability("PMC3320746", is_open=True)
    )
    assert (best.year, best.access, best.abstract[0][:21]) == (
        2024,
        "open",
        "Large language models",
    )
    assert (total, citing[0].short_name, citing[0].design) == (1257, "Martinc 2026", "review")
    assert len(lite) == 5 and "<i>" not in lite[0].title
    assert europepmc.read_list(reply("europepmc_none.json")) == (0, [])
    assert len(pubmed.read_links(reply("elink_cited_by.xml"), "pubmed_pubmed_citedin")) == 39
    assert dropped.total == 40362 and dropped.note.startswith("PubMed does not know “p.E1317Q”")
