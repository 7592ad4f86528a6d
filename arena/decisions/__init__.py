"""Deciding among options: criteria, scores, the decision, and its review."""
