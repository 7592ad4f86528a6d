"""Each of these modules adds the field types and rules that it defines."""

from importlib import import_module
from pkgutil import iter_modules

for package in ("arena.spec.fields", "arena.catalogue.fields", "arena.catalogue.rules"):
    for module in iter_modules(import_module(package).__path__):
        import_module(f"{package}.{module.name}")
