"""Experiments, as one viewer may know them."""

from arena.experiments.queries.reading import ExperimentView, experiment, experiments

__all__ = ["ExperimentView", "experiment", "experiments"]
