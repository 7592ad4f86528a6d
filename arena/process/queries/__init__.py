"""Reads. Whatever takes an `Access` returns values that are already redacted for its viewer."""
