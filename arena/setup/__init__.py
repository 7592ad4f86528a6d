"""Proposing an arena, agreeing its terms and filling its seats."""
