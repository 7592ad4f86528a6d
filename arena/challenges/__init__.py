"""Bounties and tournaments: their fields, rules, escrow and scoring."""
