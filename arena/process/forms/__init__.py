"""Forms turn what a browser sent into the arguments of an action."""
