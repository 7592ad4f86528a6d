"""What a room shows."""
