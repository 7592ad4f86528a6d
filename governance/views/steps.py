"""A step, within the Senate's frame."""

from functools import partial

from arena.base import steps
from arena.base.steps import sent

__all__ = ["action_step", "sent", "step"]

step = partial(steps.step, frame="governance/frame.html")
action_step = partial(steps.action_step, frame="governance/frame.html")
