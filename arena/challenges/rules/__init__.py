"""Importing a module registers its rules."""

from arena.challenges.rules.held_out import HeldOut
from arena.challenges.rules.leaderboard import Leaderboard
from arena.challenges.rules.prize import Prize
from arena.challenges.rules.swiss import Swiss
