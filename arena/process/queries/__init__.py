"""What the actions need to know. What a viewer is shown is in `arena.reading`."""
