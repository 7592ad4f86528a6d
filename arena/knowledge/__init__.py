"""What arenas add up to: where each source is cited, hypotheses, artifacts and the causal graph."""
