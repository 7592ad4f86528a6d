"""Exports an arena's record, and checks that it is intact and that its results follow."""
