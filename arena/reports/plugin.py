"""Importing the actions adds their facts, which a command that serves no page must know too."""

from arena.reports import actions as actions
