"""Commands that need no installation: rehearsing, tallying and checking files."""
