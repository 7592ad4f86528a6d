"""The Senate's operations."""
