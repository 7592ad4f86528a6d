"""Every change to skills, gold tasks, benchmarks and the two ledgers."""
