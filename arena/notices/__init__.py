"""The inbox, email and the calendar feed."""
