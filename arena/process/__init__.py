"""The engine: an arena's rows, the access policy, and the actions that move it on."""
