"""Importing a module declares its pages."""

from arena.officers.admin import arenas, conflicts, docket, invitations, offices, on_behalf
from arena.officers.admin.site import site

__all__ = ["arenas", "conflicts", "docket", "invitations", "offices", "on_behalf", "site"]
