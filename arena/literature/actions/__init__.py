"""Searching, attaching a copy, citing, and checking a quotation once its text has come."""
