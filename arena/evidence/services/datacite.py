"""Reads DataCite's replies. It has no field for retractions, so only a title can tell."""

import json
from dataclasses import replace

from arena.evidence.designs import suggested_design
from arena.evidence.references.csl import text_of
from arena.evidence.services.abstracts import from_markup
from arena.evidence.works import (
    Publication,
    SourceStanding,
    is_marked_retracted,
    named,
    ref_in,
    with_subtitle,
    work,
)


def read_work(reply: bytes) -> Publication:
    record = json.loads(reply)["data"]["attributes"]
    # The main title is the one that has no type, and need not be the first.
    titles = sorted(record.get("titles") or [], key=lambda title: bool(title.get("titleType")))
    publisher = record.get("publisher")
    title = text_of(titles[0].get("title")) if titles else ""
    subtitles = [one.get("title") for one in titles if one.get("titleType") == "Subtitle"]
    found = work(
        title=with_subtitle(title, text_of(subtitles)),
        standing=SourceStanding.RETRACTED if is_marked_retracted(title) else SourceStanding.SOUND,
        authors=(
            text_of(who.get("name")) or named(who.get("familyName"), who.get("givenName"))
            for who in record.get("creators") or []
        ),
        date=record.get("publicationYear"),
        venue=text_of((record.get("container") or {}).get("title"))
        or text_of(publisher.get("name") if isinstance(publisher, dict) else publisher),
        refs=[ref_in(record["doi"], "doi")],
        types=filter(None, [text_of((record.get("types") or {}).get("resourceTypeGeneral"))]),
    )
    described = record.get("descriptions") or []
    abstracts = [
        one.get("description") for one in described if one.get("descriptionType") == "Abstract"
    ]
    return replace(
        found,
        abstract=from_markup(text_of(abstracts)),
        design=suggested_design(found.types),
        preprint="Preprint" in found.types,
    )
