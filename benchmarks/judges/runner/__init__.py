"""`crux runner`, which runs on a machine of its own and knows no database."""
