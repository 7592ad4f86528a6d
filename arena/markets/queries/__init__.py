"""What a market shows."""
