"""The dashboard, the operator's steps, and runs."""
