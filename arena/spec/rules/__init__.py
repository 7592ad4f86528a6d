"""What a decision rule is: a pure function from answers to figures."""

from arena.spec.fields.base import Place
from arena.spec.rules.base import (
    RULES,
    Answer,
    AnyRule,
    CurrentItem,
    Figures,
    Rule,
    RuleInputs,
    Tally,
)
from arena.spec.rules.positions import OwnPosition, Placing
