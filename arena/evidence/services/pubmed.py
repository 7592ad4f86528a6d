"""Reads PubMed's replies."""

from collections.abc import Collection
from dataclasses import replace
from xml.etree.ElementTree import Element, ParseError

from defusedxml.ElementTree import fromstring

from arena.evidence.designs import suggested_design
from arena.evidence.services.abstracts import trials_in, with_abstract
from arena.evidence.works import (
    Publication,
    SourceStanding,
    is_marked_retracted,
    named,
    ref_in,
    work,
)

NOTICE_TYPES = {"Retraction Notice", "Retraction of Publication"}


def standing_of(
    types: Collection[str],
    *,
    title: str,
    retracted: bool,
    partly: bool,
    concern: bool,
    retracts: bool,
    corrected: bool,
) -> SourceStanding:
    """A paper can be overwritten by its own notice, and then has both types."""
    # Some publishers give a notice the title "Retracted: …" too.
    marked = is_marked_retracted(title) and not retracts
    found = {
        SourceStanding.RETRACTED: retracted or marked or "Retracted Publication" in types,
        SourceStanding.PARTLY_RETRACTED: partly,
        SourceStanding.CONCERN: concern,
        SourceStanding.NOTICE: retracts or bool(NOTICE_TYPES.intersection(types)),
        SourceStanding.CORRECTED: corrected,
    }
    return next((standing for standing, holds in found.items() if holds), SourceStanding.SOUND)


def read_articles(reply: bytes) -> list[Publication]:
    root = _parsed(reply)
    if root.tag != "PubmedArticleSet":
        raise ValueError("not a set of articles")
    records = (record for record in root if record.tag.endswith("Article"))
    return [_described(with_abstract(_work(record), record), record) for record in records]


def read_links(reply: bytes, relation: str) -> list[str]:
    """The PMIDs of one set in a reply from ELink. With no such set there are none."""
    root = _parsed(reply)
    if root.tag != "eLinkResult" or root.find("ERROR") is not None:
        raise ValueError("not a set of links")
    sets = (one for one in root.iter("LinkSetDb") if one.findtext("LinkName") == relation)
    return [str(int(pmid.text or "")) for one in sets for pmid in one.iterfind("Link/Id")]


def _parsed(reply: bytes) -> Element:
    try:
        root: Element = fromstring(reply)
    except ParseError as error:
        raise ValueError("not XML") from error
    return root


def _described(found: Publication, record: Element) -> Publication:
    headings = (one.text or "" for one in record.iterfind("*/MeshHeadingList/*/DescriptorName"))
    numbers = (one.text or "" for one in record.iterfind("*/Article/DataBankList//AccessionNumber"))
    return replace(
        found,
        design=suggested_design(found.types, headings),
        preprint="Preprint" in found.types,
        trials=trials_in([*numbers, *found.abstract]),
        access="free" if found.value_of("pmc") else "",
    )


def _work(record: Element) -> Publication:
    """Paths are exact, since comments and the reference list hold other papers' identifiers."""

    def texts(*paths: str) -> list[str]:
        return ["".join(found.itertext()) for path in paths for found in record.iterfind(path)]

    def first(*paths: str) -> str:
        return next(filter(None, texts(*paths)), "")

    def linked(*relations: str) -> list[Element]:
        links = record.iterfind("*/CommentsCorrectionsList/*")
        return [link for link in links if link.get("RefType") in relations]

    def own(kind: str) -> str:
        return first(
            f"*/ArticleIdList/*[@IdType='{kind}']", f"*/Article/ELocationID[@EIdType='{kind}']"
        )

    authors = record.findall("*/Article/AuthorList/Author") or record.findall("*/AuthorList/Author")
    types = texts("*/Article/PublicationTypeList/*", "*/PublicationType")
    notices = [
        linked("RetractionIn", "RetractedandRepublishedIn"),
        linked("PartialRetractionIn"),
        linked("ExpressionOfConcernIn"),
    ]
    title = first(
        "*/Article/ArticleTitle", "*/ArticleTitle", "*/Article/VernacularTitle", "*/Book/BookTitle"
    )
    return work(
        title=title,
        authors=map(_name, authors),
        date=first(
            "*/Article/Journal/JournalIssue/PubDate/*",
            "*/ContributionDate/Year",
            "*/Book/PubDate/Year",
        ),
        venue=first("*/Article/Journal/Title", "*/Book/BookTitle"),
        refs=[
            ref_in(first("MedlineCitation/PMID", "BookDocument/PMID"), "pmid"),
            ref_in(own("doi"), "doi"),
            ref_in(own("pmc"), "pmc"),
        ],
        standing=standing_of(
            types,
            title=title,
            retracted=bool(notices[0]),
            partly=bool(notices[1]),
            concern=bool(notices[2]),
            retracts=bool(linked("RetractionOf")),
            corrected=bool(linked("ErratumIn", "CorrectedandRepublishedIn")),
        ),
        notices=(ref_in(notice.findtext("PMID"), "pmid") for group in notices for notice in group),
        types=types,
    )


def _name(author: Element) -> str:
    group = author.find("CollectiveName")
    if group is not None:
        return "".join(group.itertext())
    return named(author.findtext("LastName"), author.findtext("ForeName"))
