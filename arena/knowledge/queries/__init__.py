"""What one viewer may know. Each reads through the access policy."""
