"""What arenas add up to: the library's pages, hypotheses, artifacts and the causal graph."""
