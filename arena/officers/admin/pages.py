"""Importing a module declares its pages."""

from arena.officers.admin import arenas, cases, conflicts, docket, invitations, offices, on_behalf
from arena.officers.admin.site import site

__all__ = ["arenas", "cases", "conflicts", "docket", "invitations", "offices", "on_behalf", "site"]
