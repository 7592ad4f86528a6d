"""Looking identifiers up, against a stand-in for the services."""

import html
import json

import pytest

from arena.base.clock import now
from arena.evidence import library, lookups
from arena.evidence.models import Name, Source
from arena.evidence.references import tagged
from arena.evidence.services import crossref, datacite, pubmed, searching
from arena.evidence.services.calling import ServiceUnavailable
from arena.evidence.services.queries import LiteratureQuery
from arena.evidence.source_cache import SourceCache
from arena.evidence.works import family_name, work
from tests.services import HANG, article, crossref_work, settle

PMID, DOI = "pmid:101", "doi:10.5555/trial"
EFETCH, WORK = "/pubmed/efetch.fcgi", "/crossref/works/10.5555/trial"


def looked_up(clock, *refs, watch=False):
    library.want(refs, watch=watch)
    settle(clock)
    return SourceCache().entry(refs[0])


def recordings(reference_data, service):
    expected = json.loads((reference_data / "lookups/expected.json").read_text())
    named = [(name, facts) for name, facts in expected.items() if name.startswith(service)]
    assert named
    return [((reference_data / "lookups" / name).read_bytes(), facts) for name, facts in named]


def test_every_recorded_reply_of_pubmed(services, clock, reference_data):
    for body, facts in recordings(reference_data, "ncbi"):
        services.replies[EFETCH] = body
        refs = [f"pmid:{record['pmid']}" for record in facts["records"]] or ["pmid:37909814"]

        first = looked_up(clock, *refs)

        assert first.state == ("found" if facts["records"] else "absent"), facts["what"]
        for ref, record in zip(refs, facts["records"], strict=False):
            found = SourceCache().entry(ref).work
            told = (found.title, found.value_of("doi"), found.standing == "retracted")
            assert told == (record["title"], record["doi"], record["retracted"])
            types = Name.objects.get(ref=ref).reply["types"]
            assert types == record.get("publication_types", types) and found.year


def test_every_recorded_reply_of_crossref(services, clock, reference_data):
    for body, facts in recordings(reference_data, "crossref"):
        doi = facts.get("doi", "10.1371/notarealdoi")
        reply = facts["http_status"], body, facts.get("headers", {})
        services.replies[f"/crossref/works/{doi}"] = reply

        entry = looked_up(clock, f"doi:{doi}")

        if facts["http_status"] == 404:
            assert entry.state == "absent"
            continue
        found = entry.work
        assert (found.title, found.year, found.standing or "ok") == (
            facts["title"],
            facts["year"],
            facts["status"],
        )
        assert family_name(found.authors[0]) == facts["first_author"]
        assert found.venue == html.unescape(facts["journal"])


def test_every_recorded_reply_of_datacite(services, clock, reference_data):
    for body, facts in recordings(reference_data, "datacite"):
        doi = facts.get("doi", "10.4124/absent")
        services.replies[f"/datacite/dois/{doi}"] = facts["http_status"], body, {}

        entry = looked_up(clock, f"doi:{doi}")

        if facts["http_status"] == 404:
            assert entry.state == "absent"
            continue
        assert (entry.found_by, entry.work.title, entry.work.year) == (
            "DataCite",
            facts["title"],
            facts["year"],
        )
        assert Name.objects.get(ref=f"doi:{doi}").reply["types"] == [facts["type"]]
        assert all(entry.work.authors) and entry.work.authors


@pytest.mark.parametrize("order", [(PMID, DOI), (DOI, PMID)])
def test_a_pmid_and_a_doi_for_one_paper_merge(services, clock, order):
    services.articles["101"] = article(101, "As PubMed has it", doi="10.5555/TRIAL")
    services.replies[WORK] = crossref_work("10.5555/trial", "As Crossref has it")

    for ref in order:
        entry = looked_up(clock, ref)

    assert Source.objects.count() == 1
    assert (entry.work.refs, entry.work.title) == ((PMID, DOI), "As PubMed has it")
    assert entry.byline == "The Test Group · Test Journal · 2020"


def test_pubmed_parts_a_pair_that_a_file_had_wrong(services, clock, people):
    services.articles["101"] = article(101, doi="10.5555/other")
    library.enter([work(title="Mixed up", refs=[PMID, DOI])], people.chair)

    entry = looked_up(clock, PMID)

    assert [ref for ref in entry.work.refs if "source" not in ref] == [PMID, "doi:10.5555/other"]
    assert SourceCache().entry(DOI).work.refs == (DOI,)


def test_an_answer_is_kept_and_only_a_cited_source_is_asked_about_again(services, clock):
    services.articles |= {"101": article(101), "102": article(102)}
    looked_up(clock, PMID, "pmid:102")
    looked_up(clock, PMID)
    assert [query["id"] for _, query in services.asked] in (["101,102"], ["102,101"])

    looked_up(clock, PMID, watch=True)
    services.articles["101"] = article(101, retracted=True)
    services.asked.clear()
    clock.forward(days=6)
    assert looked_up(clock, PMID).work.standing == "" and services.asked == []
    clock.forward(days=1)

    assert looked_up(clock, PMID).work.standing == "retracted"
    assert [query["id"] for _, query in services.asked] == ["101"]


def test_a_429_stops_every_call_to_that_service_for_as_long_as_it_asks(services, clock):
    services.replies[WORK] = 429, "", {"Retry-After": "120"}
    entry = looked_up(clock, DOI)
    assert (entry.state, entry.problem) == ("unreachable", "Crossref: it asked Crux to slow down")

    services.replies[WORK] = crossref_work("10.5555/trial")
    clock.forward(seconds=100)
    looked_up(clock, "doi:10.5555/another")
    assert len(services.asked) == 1
    clock.forward(seconds=20)

    assert looked_up(clock, DOI).state == "found"


@pytest.mark.parametrize(
    ("reply", "problem"),
    [
        (HANG, "it did not answer in time"),
        ((503, "", {}), "it answered with error 503"),
        ((400, "", {}), "it answered with error 400"),
        ("<html>Sign in to the network</html>", "its reply could not be read"),
        ("<PubmedArticleSet><PubmedArt", "its reply could not be read"),
        ('<!DOCTYPE x [<!ENTITY a "b">]><PubmedArticleSet/>', "its reply could not be read"),
        ('{"message": {"DOI": 5, "updated-by": 7}}', "its reply could not be read"),
        ("[]", "its reply could not be read"),
        (b"\xff\x00", "its reply could not be read"),
    ],
)
def test_a_failure_is_never_taken_for_absence_and_is_tried_again_later(
    services, clock, settings, reply, problem
):
    settings.LOOKUP_SECONDS = 0.2 if reply == HANG else 10
    services.replies |= {EFETCH: reply, WORK: reply}
    looked_up(clock, PMID, DOI)
    assert [(n.state, n.problem.partition(": ")[2]) for n in Name.objects.all()] == [
        ("unreachable", problem)
    ] * 2
    assert len(services.asked) == 2

    settings.LOOKUP_SECONDS, services.replies = 10, {WORK: crossref_work("10.5555/trial")}
    services.articles["101"] = article(101)
    clock.forward(seconds=5)
    settle(clock)

    assert [name.state for name in Name.objects.all()] == ["found", "found"]


def test_calls_are_spaced_as_the_service_announces_and_say_who_calls(services, clock, settings):
    settings.LOOKUP_EMAIL = "operator@site.example"
    limit = {"x-rate-limit-limit": "1", "x-rate-limit-interval": "2s"}
    for n in range(3):
        services.replies[f"{WORK}{n}"] = 200, crossref_work(f"10.5555/trial{n}"), limit
    library.want([f"{DOI}{n}" for n in range(3)])

    calls = []
    for _ in range(5):
        lookups.ask_what_is_due()
        calls.append(sum(path.startswith("/crossref") for path, _ in services.asked))
        clock.forward(seconds=1)

    assert calls == [1, 1, 2, 2, 3]
    assert services.asked[0][1] == {"mailto": "operator@site.example"}


def test_a_redirect_is_followed_only_within_the_service(services, clock):
    services.replies[WORK] = 301, "", {"Location": "/crossref/works/10.5555/moved"}
    services.replies["/crossref/works/10.5555/moved"] = crossref_work("10.5555/moved")
    services.replies[f"{WORK}2"] = 301, "", {"Location": "/elsewhere"}

    assert looked_up(clock, DOI).state == "found"
    assert looked_up(clock, f"{DOI}2").state == "unreachable"
    assert "/elsewhere" not in [path for path, _ in services.asked]


@pytest.mark.parametrize(
    ("handle", "state", "flagged"),
    [
        ((200, '{"responseCode": 1}', {}), "elsewhere", False),
        ((404, '{"responseCode": 100}', {}), "absent", True),
        ((500, '{"responseCode": 2}', {}), "unreachable", False),
    ],
)
def test_a_doi_with_another_agencys_prefix_passes_only_if_it_exists(
    services, clock, handle, state, flagged
):
    services.replies[f"{WORK}/agency"] = json.dumps({"message": {"agency": {"id": "medra"}}})
    services.replies["/doi/api/handles/10.5555/trial"] = handle

    entry = looked_up(clock, DOI)

    assert (entry.state, bool(entry.flags)) == (state, flagged)


def test_pmc_and_arxiv_numbers_are_looked_up_too(services, clock):
    services.replies["/pubmed/esearch.fcgi"] = json.dumps({"esearchresult": {"idlist": ["101"]}})
    services.articles["101"] = article(101, pmc="PMC7654321")
    record = {"doi": "10.48550/arXiv.2301.00001", "titles": [{"title": "A preprint"}]}
    services.replies["/datacite/dois/10.48550/arxiv.2301.00001"] = json.dumps(
        {"data": {"attributes": record}}
    )

    assert looked_up(clock, "pmc:PMC7654321").work.refs == (PMID, "pmc:PMC7654321")
    assert looked_up(clock, "arxiv:2301.00001").work.title == "A preprint"
    assert looked_up(clock, "nct:NCT03887455").state == ""


def test_nothing_is_called_when_look_ups_are_off(services, settings):
    settings.LOOKUPS = False
    library.want([PMID])

    lookups.run_lookups()

    assert services.asked == [] and SourceCache().entry(PMID).state == ""


RETRACTION = {"updated-by": [{"DOI": "10.5555/notice", "type": "retraction"}]}


@pytest.mark.parametrize("first", [(), (PMID,), (DOI,), (PMID, DOI)])
def test_no_file_can_pass_a_retraction_to_another_paper(services, clock, people, first):
    services.articles["101"] = article(101, "A sound old paper")
    services.replies[WORK] = crossref_work("10.5555/trial", "Something withdrawn", **RETRACTION)
    if first:
        looked_up(clock, *first)

    library.enter([work(title="A sound old paper", refs=[PMID, DOI])], people.chair)
    settle(clock)

    assert [SourceCache().entry(ref).work.standing for ref in (PMID, DOI)] == ["", "retracted"]


def test_a_notice_that_carries_its_papers_doi_does_not_take_it(services, clock):
    services.articles["101"] = article(101, doi="10.5555/trial", retracted=True)
    notice = article(202, doi="10.5555/trial").replace("Journal Article", "Retraction Notice")
    services.articles["202"] = notice
    looked_up(clock, PMID)

    assert looked_up(clock, "pmid:202").work.standing == "notice"
    assert SourceCache().entry(DOI).work.standing == "retracted"


@pytest.mark.parametrize("in_pubmed", ["10.5555/trial", "10.5555/prime"])
def test_an_alias_doi_stays_with_its_work_and_keeps_its_check(services, clock, people, in_pubmed):
    services.replies[WORK] = 301, "", {"Location": "/crossref/works/10.5555/prime"}
    services.replies["/crossref/works/10.5555/prime"] = crossref_work("10.5555/prime")
    services.replies["/pubmed/esearch.fcgi"] = json.dumps({"esearchresult": {"idlist": ["101"]}})
    services.articles["101"] = article(101, doi=in_pubmed)
    looked_up(clock, DOI, watch=True)
    Source.objects.update(checked_by=people.chair, checked_at=now())
    source = Source.objects.get()

    for _ in range(2):
        clock.forward(days=8)
        services.asked.clear()
        entry = looked_up(clock, DOI)
        assert {WORK, EFETCH} <= {path for path, _ in services.asked}
        assert (Source.objects.get(), entry.checked) == (source, True)

    assert entry.work.refs == (PMID, "doi:10.5555/prime", DOI)
    assert library.enter([work(refs=[PMID, DOI])], people.chair).doubts == []


@pytest.mark.parametrize(
    ("title", "standing"),
    [
        ("RETRACTED: A trial", "retracted"),
        ("WITHDRAWN: A trial", "retracted"),
        ("RETRACTED ARTICLE: A trial", "retracted"),
        ("Retracted: A trial", "retracted"),
        ("[Retracted] A trial", "retracted"),
        ("A trial [RETRACTED].", "retracted"),
        ("<b>WITHDRAWN</b>—A trial", "retracted"),
        ("REMOVED: A trial", "retracted"),
        ("Retracted papers are still cited", ""),
        ("RETRACTED PAPERS ARE STILL CITED", ""),
        ("Withdrawn-depressed children: a trial", ""),
        ("Why drugs are withdrawn: a review", ""),
    ],
)
def test_a_title_can_say_that_its_paper_is_retracted(title, standing):
    record = {"doi": "10.5555/trial", "titles": [{"title": title}]}
    read = [
        crossref.read_work(crossref_work("10.5555/trial", title)),
        datacite.read_work(json.dumps({"data": {"attributes": record}})),
        *pubmed.read_articles(f"<PubmedArticleSet>{article(101, title)}</PubmedArticleSet>"),
        *tagged.read_medline(f"PMID- 101\nTI  - {title}", 1),
    ]

    assert [found.standing for found in read] == [standing] * 4


@pytest.mark.parametrize(("of", "standing"), [("paper", "notice"), ("trial", "retracted")])
def test_a_notice_is_not_retracted_by_its_title_unless_it_replaced_the_paper(of, standing):
    update = {"update-to": [{"DOI": f"10.5555/{of}", "type": "withdrawal"}]}

    found = crossref.read_work(crossref_work("10.5555/trial", "Retracted: A trial", **update))

    assert found.standing == standing


@pytest.mark.parametrize(
    ("title", "link", "tag", "standing", "notices"),
    [
        ("A trial", "RetractedandRepublishedIn", "RRI", "retracted", ("pmid:909",)),
        ("A trial", "RetractedandRepublishedFrom", "RRF", "", ()),
        ("A trial", "CorrectedandRepublishedIn", "CRI", "corrected", ()),
        ("Retracted: A trial", "RetractionOf", "ROF", "notice", ()),
    ],
)
def test_pubmeds_links_are_read_in_their_direction(title, link, tag, standing, notices):
    as_xml = f"<PubmedArticleSet>{article(101, title, link=link)}</PubmedArticleSet>"
    as_text = f"PMID- 101\nTI  - {title}\n{tag} - Test Journal. 2021. PMID: 909"

    read = [*pubmed.read_articles(as_xml), *tagged.read_medline(as_text, 1)]

    assert [(found.standing, found.notices) for found in read] == [(standing, notices)] * 2


@pytest.mark.parametrize(
    ("title", "whole"),
    [
        ("Sleep", "Sleep: A trial"),
        ("Does sleep help?", "Does sleep help? A trial"),
        ("Sleep: a trial", "Sleep: a trial"),
    ],
)
def test_a_subtitle_is_part_of_the_title(title, whole):
    titles = [{"title": "A trial", "titleType": "Subtitle"}, {"title": title}]
    record = {"data": {"attributes": {"doi": "10.5555/trial", "titles": titles}}}

    assert (
        crossref.read_work(crossref_work("10.5555/a", title, subtitle=["A trial"])).title == whole
    )
    assert datacite.read_work(json.dumps(record)).title == whole


def test_a_bad_key_is_named_and_never_shown(services, clock, settings):
    settings.NCBI_KEY = "mistyped"
    refusal = {"error": "API key invalid", "api-key": "mistyped", "type": "invalid"}
    services.replies |= dict.fromkeys(
        [EFETCH, "/pubmed/esearch.fcgi"], (400, json.dumps(refusal), {})
    )
    why = "it refused this site’s key, so ask the operator to check CRUX_NCBI_KEY"

    entry = looked_up(clock, PMID)
    clock.forward(seconds=5)

    assert (entry.state, entry.problem) == ("unreachable", f"PubMed: {why}")
    with pytest.raises(ServiceUnavailable, match=f"^{why}$"):
        searching.search("pubmed", LiteratureQuery("sleep"))


def batch_sizes(services):
    return [len(query["id"].split(",")) for _, query in services.asked]


def test_a_batch_that_met_an_outage_is_asked_again_whole(services, clock):
    services.replies[EFETCH] = 502, "Bad Gateway", {}
    looked_up(clock, *(f"pmid:{n}" for n in range(1, 51)))
    services.replies.clear()
    clock.forward(seconds=5)

    settle(clock)

    assert batch_sizes(services) == [50, 50]
    assert {name.state for name in Name.objects.all()} == {"absent"}


def test_a_record_that_spoils_its_batch_ends_up_alone(services, clock):
    services.articles = {str(n): article(n) for n in range(1, 21)} | {"7": "<PubmedArt"}
    library.want([f"pmid:{n}" for n in services.articles])

    for _ in range(6):
        settle(clock)
        clock.forward(hours=1)

    assert [name.ref for name in Name.objects.exclude(state="found")] == ["pmid:7"]
    assert batch_sizes(services)[:3] == [20] * 3 and len(services.asked) <= 13
