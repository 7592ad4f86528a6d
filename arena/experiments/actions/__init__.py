"""Every change to an experiment."""

from arena.experiments.actions.planning import Plan, propose

__all__ = ["Plan", "propose"]
