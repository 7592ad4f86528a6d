"""Experiments: what would settle a question, what each side stakes on it, and its result."""
