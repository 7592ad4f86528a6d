"""A finished arena as a short paper that can be cited, and a statement of one’s own service."""
