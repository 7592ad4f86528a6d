"""Every change to what is known."""
