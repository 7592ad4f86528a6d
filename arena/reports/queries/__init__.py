"""What goes into a report, section by section. Its reader is always a mere spectator."""
