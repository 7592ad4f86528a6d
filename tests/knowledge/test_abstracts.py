"""A source's page shows members the abstract that PubMed gave."""

import pytest

from arena.evidence.identifiers import Identifier
from arena.evidence.services import pubmed
from tests.cast import Debate, cite, words
from tests.services import article, settle
from tests.web.test_api import Api

REF = "pmid:70000101"
PAGE = Identifier.from_ref(REF).page
ABSTRACT = """<Abstract>
    <AbstractText Label="RESULTS">Of 10<sup>5</sup> cups, &lt;b&gt; <i>helped</i>.</AbstractText>
    <CopyrightInformation>© The Test Group.</CopyrightInformation></Abstract>"""


@pytest.fixture
def cited(people, clock, services):
    services.articles[REF[5:]] = article(REF[5:]).replace("</Article>", f"{ABSTRACT}</Article>")

    def in_a_debate(**terms):
        Debate(people, **terms).play_to("theorist").argue("theorist", citations=[cite(REF)])
        settle(clock)

    return in_a_debate


def test_members_read_the_abstract_with_its_credit_and_visitors_do_not(
    cited, people, signed_in, client
):
    cited(audience="public")

    page, visitors = signed_in(people.outsider).get(PAGE), client.get(PAGE)

    assert "RESULTS: Of 10⁵ cups, &lt;b&gt; helped." in page.text
    assert "© The Test Group." in page.text and "nih.gov/About/disclaimer.html" in page.text
    assert "plaque removal" in words(visitors) and "cups" not in visitors.text


def test_an_abstract_does_not_tell_that_a_source_was_cited_in_private(
    cited, people, clock, signed_in
):
    cited(audience="invited")
    Api(people.outsider).post("evidence", {"identifier": REF})
    client = signed_in(people.outsider)

    waiting = client.get(PAGE)
    settle(clock)

    assert waiting.status_code == 200 and "cups" not in waiting.text
    assert "cups" in client.get(PAGE).text


def test_every_abstract_that_pubmed_was_recorded_giving_is_read(reference_data):
    """Covers lookups/ncbi/efetch_*.xml."""
    replies = [path.read_bytes() for path in reference_data.glob("lookups/ncbi/efetch_*.xml")]
    replies = [reply for reply in replies if b"<Abstract>" in reply]

    read = [sum(bool(work.abstract) for work in pubmed.read_articles(one)) for one in replies]

    assert read and read == [reply.count(b"<Abstract>") for reply in replies]
