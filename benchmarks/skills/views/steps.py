"""A step, within the frame of the skills' pages."""

from functools import partial

from arena.base import steps

step = partial(steps.step, frame="skills/frame.html")
action_step = partial(steps.action_step, frame="skills/frame.html")
