"""The mechanisms that come with Crux."""

from functools import cache
from pathlib import Path

from arena.spec.files import parse
from arena.spec.schema import Procedure

BUILT_IN = Path(__file__).parent / "mechanisms"


def built_in_sources() -> list[str]:
    return [path.read_text("utf-8") for path in sorted(BUILT_IN.glob("*.toml"))]


@cache
def built_in() -> dict[str, Procedure]:
    return {procedure.slug: procedure for procedure in map(parse, built_in_sources())}
