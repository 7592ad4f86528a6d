"""Importing a module declares its pages."""

from arena.process.admin import arenas, conflicts, docket, invitations, offices, spoken
from arena.process.admin.site import site

__all__ = ["arenas", "conflicts", "docket", "invitations", "offices", "site", "spoken"]
