"""Every change to a lab, its members, or who may see its work."""
