"""What a decision rule is: a pure function from answers to figures."""

from arena.spec.rules.base import Answer, AnyRule, CurrentItem, Figures, Rule, RuleInputs, Tally
