"""Finding arenas: the home page, lists and search."""
