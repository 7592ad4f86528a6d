"""Sources: their identifiers, details and standing. Nothing here knows about arenas."""
