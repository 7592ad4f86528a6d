from importlib import import_module
from pkgutil import iter_modules

from django.apps import AppConfig


class CatalogueConfig(AppConfig):
    name = "arena.catalogue"

    def ready(self) -> None:
        """Each module registers the field types and rules that it defines."""
        for package in ("arena.spec.fields", "arena.catalogue.fields", "arena.catalogue.rules"):
            for module in iter_modules(import_module(package).__path__):
                import_module(f"{package}.{module.name}")
