"""A document in each format. Nothing here reads the database."""
