"""The mechanisms that come with Crux."""

from functools import cache
from pathlib import Path

from arena.spec.files import parse
from arena.spec.schema import Procedure

BUILT_IN = Path(__file__).parent / "mechanisms"


def built_in_sources() -> list[str]:
    """Earlier versions come first. A proposal can still name one."""
    paths = [*sorted(BUILT_IN.glob("earlier/*.toml")), *sorted(BUILT_IN.glob("*.toml"))]
    return [path.read_text("utf-8") for path in paths]


@cache
def built_in() -> dict[str, Procedure]:
    """The latest version of each."""
    return {procedure.slug: procedure for procedure in map(parse, built_in_sources())}
