"""Turns an agent's points and passages into an answer in which every citation has a quotation.

An agent names a passage that it was shown, and Crux writes the quotation in. Whatever does not
hold up is a fault. With `strict` that sends the answer back, and without it the point stays, with
no source, and is marked as unsupported.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from arena.agents.research import ShownPassage
from arena.base import point_marks
from arena.base.refusals import Refusal
from arena.base.text import one_line, shorten
from arena.engine import Field, Phase, spec
from arena.evidence.citations import STANCES, refs_in
from arena.evidence.designs import DESIGNS
from arena.evidence.identifiers import Identifier, without_mentions
from arena.evidence.quotations import QuotationTest
from arena.evidence.quoting import FEWEST_WORDS, as_prose

MOST_POINTS, MOST_FOR_A_POINT, MOST_SAID = 5, 2, 450
# It would be paid for any more, which are cut off.
SENTENCES = {"type": "string", "maxLength": MOST_SAID}
EVIDENCE = "evidence"
# These say what is supposed or proposed, and claim no support.
NEED_NO_PASSAGE = ("assumption", "weakest-point", "experiment")
KINDS = (EVIDENCE, *spec.POINT_KINDS)
# What would make an agent's own words pass for a point, a quotation, a figure or a link.
MARKUP = re.compile(r"==+|[“”„«»\"`]|!?\[|\]|^[>#\s]+|(?<!\w)['‘]|(?<!s)['’](?!\w)")
# What is left of "(PMID 1, PMID 2)".
EMPTIED = re.compile(r" ?\([ ,;]*\)")


@dataclass(frozen=True)
class Quoted:
    passage: ShownPassage
    words: str
    stance: str
    design: str

    @property
    def as_prose(self) -> str:
        return as_prose(self.words, Identifier.from_ref(self.passage.ref).label, "")

    @property
    def as_citation(self) -> dict[str, str]:
        work = self.passage.work
        return {
            "ref": self.passage.ref,
            "stance": self.stance,
            "design": work.design or self.design,
            "title": shorten(work.title, 500),
            "label": work.short_name,
        }


def evidence_schema(passages: Mapping[str, ShownPassage], most: int) -> dict[str, Any]:
    parts = {
        "passage": {"enum": list(passages)},
        "stance": {"enum": list(STANCES), "description": "Of the source, toward the claim."},
        "design": {"enum": list(DESIGNS)},
    }
    quote = {**SENTENCES, "description": "Only to quote a part of it, word for word."}
    one = {"type": "object", "properties": {**parts, "quote": quote}, "required": list(parts)}
    return {"type": "array", "items": one if passages else {}, "maxItems": most * bool(passages)}


def points_schema(passages: Mapping[str, ShownPassage]) -> dict[str, Any]:
    parts = {
        "says": {**SENTENCES, "description": "One sentence, with no identifier in it."},
        "kind": {"enum": list(KINDS)},
        "evidence": evidence_schema(passages, MOST_FOR_A_POINT),
    }
    return {
        "type": "array",
        "description": "The points that you stand on. Each needs a passage that shows it, "
        f"unless its kind is {', '.join(NEED_NO_PASSAGE)}.",
        "items": {"type": "object", "properties": parts, "required": list(parts)},
        "minItems": 1,
        "maxItems": MOST_POINTS,
    }


def points_field(phase: Phase) -> Field | None:
    takes_points = (f for f in phase.fields if isinstance(f, spec.Argument) and f.points)
    return next(takes_points, None) if phase.citations_field else None


def brings_evidence(phase: Phase) -> bool:
    """A judge who cites only what is frozen brings none."""
    field = phase.citations_field
    return field is not None and not getattr(field, "frozen_only", False)


def own_words(said: Any) -> str:
    words = MARKUP.sub("", without_mentions(one_line(str(said))))
    return shorten(one_line(EMPTIED.sub("", words)), MOST_SAID)


class Grounding:
    """Of one answer or reply."""

    def __init__(
        self, passages: Mapping[str, ShownPassage], test: QuotationTest, *, strict: bool
    ) -> None:
        self.passages, self.test, self.strict = passages, test, strict
        self.faults: dict[str, str] = {}
        self.cited: dict[str, Quoted] = {}

    def answer(self, phase: Phase, given: Mapping[str, Any]) -> dict[str, Any]:
        field, listed = points_field(phase), phase.citations_field
        assert listed is not None
        values = dict(given)
        if field:
            values[field.key] = self._argument(field.key, values.get(field.key))
        rows = [] if field else self.quoted(listed.key, values.get(listed.key))
        others = (f.key for f in phase.fields if f not in (field, listed) and f.key in values)
        values |= {key: self._only_cited(key, values[key]) for key in others}
        self.refuse_if_faulty()
        with_quotes = {one.passage.ref: {**one.as_citation, "quote": one.words} for one in rows}
        citations = {ref: one.as_citation for ref, one in self.cited.items()} | with_quotes
        return values | {listed.key: list(citations.values())}

    def reply(self, label: str, given: Mapping[str, Any]) -> str:
        """It may be reasoning alone. If it offered a source that fails, it says so."""
        said = str(given.get("says") or "")
        if refs_in(said):
            self.faults[label] = "Name no source in your own words. Give its passage as evidence."
        quoted = self.quoted(label, given.get("evidence"))[:1]
        is_unsupported = label in self.faults and not quoted
        return " ".join(
            [own_words(said), *(q.as_prose for q in quoted), *[spec.UNSUPPORTED] * is_unsupported]
        )

    def quoted(self, place: str, evidence: Any) -> list[Quoted]:
        given = evidence if isinstance(evidence, list) else []
        found = list(filter(None, (self._quoted(place, one) for one in given[:20])))
        for one in found:
            self.cited.setdefault(one.passage.ref, one)
        return found

    def refuse_if_faulty(self) -> None:
        if self.faults and self.strict:
            raise Refusal("invalid", "It is not grounded.", self.faults)

    def _argument(self, key: str, points: Any) -> str:
        if not (isinstance(points, list) and points and all(isinstance(p, dict) for p in points)):
            raise Refusal("invalid", "", {key: "Give a list of points, as the schema has them."})
        written = (self._point(f"point {n}", one) for n, one in enumerate(points[:MOST_POINTS], 1))
        paragraphs = list(dict.fromkeys(filter(None, written)))
        if paragraphs and not self.cited and spec.UNSUPPORTED not in "".join(paragraphs):
            paragraphs.append(f"This turn rests on no source {spec.UNSUPPORTED}.")
        return "\n\n".join(paragraphs)

    def _point(self, place: str, point: Mapping[str, Any]) -> str:
        said = point.get("says")
        if not (isinstance(said, str) and (says := own_words(said))):
            self.faults[place] = "It says nothing."
            return ""
        if refs_in(said):
            self.faults[place] = "Name no source in your own words. Give its passage as evidence."
        kind = point["kind"] if point.get("kind") in KINDS[1:] else ""
        quoted = self.quoted(place, point.get("evidence"))[:MOST_FOR_A_POINT]
        if not (quoted or kind in NEED_NO_PASSAGE):
            says += f" {spec.UNSUPPORTED}"
            if self.passages:  # With nothing to cite, asking again would only cost.
                needs = "Give a passage that shows it, or leave it out, or call it an assumption."
                self.faults.setdefault(place, needs)
        return " ".join([point_marks.written(says, kind), *(one.as_prose for one in quoted)])

    def _quoted(self, place: str, given: Any) -> Quoted | None:
        asked = given if isinstance(given, dict) else {}
        passage = self.passages.get(str(asked.get("passage")))
        stance, design, quote = (str(asked.get(key, "")) for key in ("stance", "design", "quote"))
        if passage is None:
            self.faults[place] = "Cite only a passage that you were shown in this turn, by its id."
        elif stance not in STANCES:
            self.faults[place] = f"A stance is one of: {', '.join(STANCES)}."
        elif (words := one_line(quote) or passage.text) not in passage.text:
            self.faults[place] = f"Those words are not in {passage.id}. Copy them, or give none."
        elif len(words.split()) < FEWEST_WORDS or not self.test(passage.ref, words).is_found:
            self.faults[place] = f"The checker did not find that quotation of {passage.id}."
        else:
            return Quoted(passage, words, stance, design if design in DESIGNS else "other")
        return None

    def _only_cited(self, key: str, value: Any) -> Any:
        """Any other field may name only the sources that have a quotation."""
        if isinstance(value, list):
            return [one for one in value if self._only_cited(key, one) == one]
        if isinstance(value, str) and (loose := set(refs_in(value)) - self.cited.keys()):
            self.faults[key] = f"It names {', '.join(sorted(loose))}, of which you quote nothing."
            return f"{without_mentions(value)} {spec.UNSUPPORTED}"
        return value
