"""Backups: one file with the database, the uploads and the secret key, for either database."""
