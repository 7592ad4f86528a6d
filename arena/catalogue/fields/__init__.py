"""Field types: the questions that a turn can ask."""
