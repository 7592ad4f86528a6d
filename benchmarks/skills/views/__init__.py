"""The pages under /skills/, and what this package adds to others."""
