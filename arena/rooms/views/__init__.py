"""A room's pages."""
