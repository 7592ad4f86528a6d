"""Where the setting up of arenas plugs in."""

from arena.base.after_migrate import AFTER_MIGRATE
from arena.setup.actions.mechanisms import install_built_in

AFTER_MIGRATE.add(install_built_in)
