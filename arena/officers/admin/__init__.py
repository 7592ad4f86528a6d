"""The admin. Its lists are read through the access policy, and its forms call actions."""
