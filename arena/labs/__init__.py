"""A lab’s own space: its members, its work, and publishing that work."""
