"""A debate that is held aloud: a big screen, guests' phones, and the chair's remote."""
