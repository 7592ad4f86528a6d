"""Sources and how they are cited. Nothing here knows about arenas."""
