"""An arena's own page, its answer forms and live updates, and the API for the same."""
