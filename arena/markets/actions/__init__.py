"""What changes a market."""
