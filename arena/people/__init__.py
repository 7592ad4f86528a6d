"""Accounts, profiles and the one-time links that lead to them."""
