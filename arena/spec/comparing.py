"""How one version of the terms differs from another."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher

from arena.base import times
from arena.base.text import count, listing
from arena.spec.fields.base import Dimension
from arena.spec.schema import Procedure
from arena.spec.terms import Terms

# Changing these asks nothing new of anyone.
MINOR = ("Background", "Basis")
# Comparing word by word is quadratic, so longer texts are shown as wholly replaced.
MOST_WORDS = 2000


@dataclass(frozen=True)
class Difference:
    label: str
    before: str
    after: str
    material: bool

    @property
    def pieces(self) -> list[tuple[str, str]]:
        """Runs of text, each "kept", "removed" or "added"."""
        old, new = (re.findall(r"\S+\s*", text) for text in (self.before, self.after))
        if len(old) + len(new) > MOST_WORDS:
            return [("removed", self.before), ("added", self.after)]
        pieces = []
        matcher = SequenceMatcher(None, [w.strip() for w in old], [w.strip() for w in new])
        for verb, i, j, k, m in matcher.get_opcodes():
            if verb != "equal":
                pieces.append(("removed", "".join(old[i:j])))
            pieces.append(("kept" if verb == "equal" else "added", "".join(new[k:m])))
        return [(kind, text) for kind, text in pieces if text]


def differences(before: Terms, after: Terms) -> list[Difference]:
    """Everything is material, and needs fresh acceptance, but minor wording and more time."""
    old, new = described(before), described(after)
    old_times, new_times = _times(before), _times(after)
    longer = [label for label, minutes in new_times.items() if minutes >= old_times[label]]
    return [
        Difference(label, old.get(label, ""), new.get(label, ""), label not in (*MINOR, *longer))
        for label in {**old, **new}
        if old.get(label, "") != new.get(label, "")
    ]


def described(terms: Terms) -> dict[str, str]:
    """Each thing that can be amended, in words."""
    procedure = terms.procedure
    return {
        procedure.words.question: terms.question,
        "Background": terms.background,
        "Subjects": "; ".join(terms.subjects),
        **terms.listed_links,
        "To be judged": "\n".join(f"{n}. {item}" for n, item in enumerate(terms.listed_items, 1)),
        "What they stand for": "; ".join(f"{n}. {ref}" for n, ref in terms.picked.items()),
        **{setting.label: setting.shown for setting in procedure.settings.values()},
        "Who can watch": terms.audience_label,
        "Sharing": terms.sharing_in_words,
        "AI agents": terms.disclosure,
        "Private help": terms.private_help_in_words,
        "Stakes": terms.at_stake or "nothing",
        "Appeals go to": terms.appeal.route,
        "Exit criteria": terms.exit_criteria,
        "Outcome plan": terms.outcome_plan,
        "Basis": terms.basis,
        f"Most {procedure.words.round}s": str(procedure.most_rounds),
        "Replies": _replies(procedure),
        "Weight of audience signals": str(procedure.signal_weight),
        "Rubric": "\n".join(map(_dimension, procedure.rubric)),
        **{
            label: times.length(minutes) if minutes else count(0, "hour")
            for label, minutes in _times(terms).items()
        },
        **{
            f"Required in phase {n}, {phase.label}": listing(
                field.label for field in phase.fields if field.required
            )
            for n, phase in enumerate(procedure.phases, 1)
        },
    }


def _replies(procedure: Procedure) -> str:
    if procedure.replies is None:
        return ""
    who = listing(procedure.role(key).label for key in procedure.replies.who)
    each = f" in each {procedure.words.round}" * (procedure.most_rounds > 1)
    return f"{who}: {procedure.replies.quota} for each seat{each}, until the evidence freezes."


def _dimension(dimension: Dimension) -> str:
    needs = f", needs {dimension.evidence}" if dimension.evidence else ""
    return f"{dimension.label}: weight {dimension.weight}, {dimension.scale}{needs}."


def _times(terms: Terms) -> dict[str, int]:
    phases = enumerate(terms.procedure.phases, 1)
    minutes = {f"Time for phase {n}, {phase.label}": phase.minutes for n, phase in phases}
    return {**minutes, "Time to appeal": terms.appeal.window_hours * 60}
