"""What every app stands on: refusals, digests, append-only tables, markup and time."""
