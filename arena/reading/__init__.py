"""What one viewer is shown of an arena. Whatever takes an `Access` returns redacted values."""
