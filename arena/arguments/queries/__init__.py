"""An argument, as one viewer may read it."""
