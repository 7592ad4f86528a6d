"""Settings, addresses and the command line. Nothing imports this package."""
