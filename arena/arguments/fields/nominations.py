"""What would change someone's mind: points, and things that could be observed."""

from dataclasses import dataclass
from random import Random
from typing import Any

from django.utils.html import format_html
from django.utils.safestring import SafeString

from arena.arguments.fields.choices import OfferedStatement, link_to, on_offer
from arena.base import text
from arena.engine import Field, FieldContext, FieldError, FormData, Phase, Procedure, spec

MOST_NOMINATIONS = 3
MOST_CHARACTERS = 300
SHAPE = "A nomination has either `crux`, the label of a point, or `text` and perhaps `about`."


@dataclass(frozen=True)
class NominationInputs:
    # The name of each input, with what it holds, and the point that it is about.
    written: list[tuple[str, str, str]]
    # The name of each box, and whether it is ticked.
    observations: list[tuple[str, OfferedStatement, bool]]
    statements: list[tuple[str, OfferedStatement, bool]]


@spec.FIELD_TYPES.add
class Nominations(Field):
    """Each is stored with the label of its `crux`. A new observation also has its `text`."""

    type: str = "nominations"

    is_timely = True
    is_writing = True
    template = "fields/list.html"

    @property
    def clerk_may_enter(self) -> bool:
        return False

    def faults_in(self, procedure: Procedure, phase: Phase) -> list[str]:
        is_open = phase.reveal == spec.Reveal.AT_ONCE and not (phase.only or self.only)
        is_plain = is_open and phase.over == "arena" and not (phase.is_anonymous or phase.is_joint)
        return (
            [] if is_plain else ["nominations are named, about the whole, and read by all at once"]
        )

    def widget(self, form: FormData, name: str, context: FieldContext) -> NominationInputs:
        def boxes(offered: tuple[OfferedStatement, ...]) -> list[Any]:
            named = ((f"{name}-pick-{one.label}", one) for one in offered)
            return [(box, one, bool(form.get(box))) for box, one in named]

        now, names = on_offer(context), (f"{name}-{n}" for n in range(1, MOST_NOMINATIONS + 1))
        written = [(n, form.get(n, ""), form.get(f"{n}-about", "")) for n in names]
        return NominationInputs(written, boxes(now.observations), boxes(now.statements))

    def read(self, form: FormData, name: str, context: FieldContext) -> list[dict[str, str]]:
        inputs = self.widget(form, name, context)
        ticked = (one for _, one, is_on in (*inputs.observations, *inputs.statements) if is_on)
        return [
            *({"text": words, "about": on} for _, words, on in inputs.written if words.strip()),
            *({"crux": one.label} for one in ticked),
        ]

    def clean(self, value: Any, context: FieldContext) -> list[dict[str, str]] | None:
        if not isinstance(value, list | None):
            raise FieldError("This must be a list.")
        if len(value or []) > MOST_NOMINATIONS:
            raise FieldError(f"Choose at most {MOST_NOMINATIONS}: those that would move you most.")
        kept: dict[str, dict[str, str]] = {}
        for position, given in enumerate(value or [], 1):
            entry = _entry(given, position, context)
            kept.setdefault(entry.get("text", entry["crux"]).casefold(), entry)
        return list(kept.values()) or None

    def json_schema(self, context: FieldContext) -> dict[str, Any]:
        now = on_offer(context)
        points = [one.label for one in now.statements]
        labels = [*points, *(one.label for one in now.observations)]
        observed = {
            "text": {"type": "string", "maxLength": MOST_CHARACTERS},
            **({"about": {"enum": points}} if points else {}),
        }
        shapes = [
            {"type": "object", "properties": observed, "required": ["text"]},
            *[{"type": "object", "properties": {"crux": {"enum": labels}}, "required": ["crux"]}]
            * bool(labels),
        ]
        how = (
            "The most important first. `text` is a statement that could be shown true or false, "
            "and `about` is the point that falls if it is false. `crux` names a point, a reply "
            "or an earlier nomination."
        )
        return {
            "type": "array",
            "maxItems": MOST_NOMINATIONS,
            "$comment": how,
            "items": {"anyOf": shapes},
        }

    def show(self, value: list[dict[str, str]], context: FieldContext) -> list[SafeString]:
        def line(entry: dict[str, str]) -> SafeString:
            label = link_to(entry["crux"], context)
            if "text" not in entry:
                return format_html("Whether {} holds", label)
            about = (
                format_html(" It tests {}.", link_to(entry["about"], context))
                if "about" in entry
                else ""
            )
            return format_html("{} {}{}", label, context.as_html(entry["text"], inline=True), about)

        return list(map(line, value))

    def describe(self, value: list[dict[str, str]], context: FieldContext) -> str:
        return "; ".join(f"[{one['crux']}] {one.get('text', '')}".strip() for one in value)

    def writing(self, value: Any) -> str:
        entries = value[:MOST_NOMINATIONS] if isinstance(value, list) else []
        return "\n".join(str(one.get("text", "")) for one in entries if isinstance(one, dict))

    def sample(self, random: Random, words: str, context: FieldContext) -> list[dict[str, str]]:
        return [{"text": words}, *({"crux": one.label} for one in on_offer(context).statements[:1])]


def _entry(given: Any, position: int, context: FieldContext) -> dict[str, str]:
    now = on_offer(context)
    is_text = isinstance(given, dict) and all(isinstance(part, str) for part in given.values())
    if not is_text or set(given) not in ({"crux"}, {"text"}, {"text", "about"}):
        raise FieldError(SHAPE)
    points, earlier = ({one.label for one in group} for group in (now.statements, now.observations))
    named = given.get("crux", given.get("about"))
    if ("crux" in given or named) and named not in points | (earlier if "crux" in given else set()):
        raise FieldError(
            f"“{text.shorten(text.one_line(named))}” is not a point that still stands."
        )
    if "crux" in given:
        return {"crux": given["crux"]}
    words = text.one_line(given["text"])
    if problem := text.too_long(words, MOST_CHARACTERS) if words else "Say what could be observed.":
        raise FieldError(problem)
    # Each answer has numbers of its own, so that an erasure frees none for other words.
    label = f"C{MOST_NOMINATIONS * now.answers_before + position}"
    return {"crux": label, "text": words, **({"about": named} if named else {})}
