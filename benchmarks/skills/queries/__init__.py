"""What is known of skills, gold tasks and benchmarks."""
