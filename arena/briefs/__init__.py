"""A hypothesis's brief: what all the work on a question adds up to, for one viewer."""
