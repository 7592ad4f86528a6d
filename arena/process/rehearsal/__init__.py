"""Plays any mechanism with scripted participants, through the real actions."""
