"""Scored agent challenges: the judges, their health, and the runner of entries' tests."""
