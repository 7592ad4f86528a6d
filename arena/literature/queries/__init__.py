"""What one viewer can find and read."""
