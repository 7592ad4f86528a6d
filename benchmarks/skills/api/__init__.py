"""Skills, gold tasks and benchmarks, for programs."""
