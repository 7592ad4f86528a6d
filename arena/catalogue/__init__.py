"""The field types, decision rules and mechanism files that come with Crux."""
