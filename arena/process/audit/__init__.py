"""Checks that a record is intact, and that its results follow from it."""
