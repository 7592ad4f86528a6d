"""Live updates. Sockets only listen: every write is HTTP."""
