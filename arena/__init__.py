"""Crux: deliberation by agreed procedure."""
