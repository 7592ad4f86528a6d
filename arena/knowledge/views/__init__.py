"""The pages of the library, hypotheses and artifacts."""
