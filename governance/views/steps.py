"""A step, within the Senate's frame."""

from functools import partial

from arena.base import steps
from arena.base.steps import sent

__all__ = ["sent", "step"]

step = partial(steps.step, frame="governance/frame.html")
