"""What each address can depend on, and so how often the leak sweep walks it.

One that is not named here is taken to show answers. The sweep holds the others to their class.
"""

import re
from enum import Enum, auto

from benchmarks.judges.rules import AiJudgedRule


class Shows(Enum):
    # The arena's page and record, the open form, and the mechanism's own pages: in every walk.
    MAIN = auto()
    ANSWERS = auto()
    # These two show no answer, even to the chair. The first says whose turn it is.
    TURNS = auto()
    ARENA = auto()
    # It makes no query about any arena.
    NO_ARENA = auto()


def _any_of(*patterns):
    """The API's addresses are matched as the pages' are."""
    return re.compile(f"(/api/v1)?({'|'.join(patterns)})")


MAIN = re.compile(r"/arenas/\d+/(export\.json|items/\d+/)?$|/api/v1/turns\?")
OF_THE_ARENA = re.compile(r"(/api/v1|/admin)?/arenas/\d")
FORM = re.compile(r"/arenas/\d+/answer/(\w+)/(preview/|many/)?$")
CITATIONS = _any_of(
    r"/evidence|/arenas/\d+/(check|citations|export\.(bib|ris)|find|read|quotations)"
)
ARGUMENT = _any_of(r"/arenas/\d+/(map|points|sentences|cruxes|argument|argdown)|/senate/backlog")
NO_ARENA = _any_of(
    "/accounts/(?!data)|/link/|/unsubscribe/|/people/groups|/(people|groups|interests|me)/?$",
    "/arenas/new/$|/mechanisms|/policies|/agents|/providers|/stress-test|/docs|/openapi|/healthz",
    "/evidence/(add|imports|status|searches|fetch)|/literature/(searches|texts|checks)|/artifacts|/wallet",
    "/senate/(found|resign|journal|kinds|members|proposals/new|treasury/(fund|outside))",
    r"/judges/(appoint|cases|breach)|/labs(/?$|/new|/\d+/(?!meetings)\w)|/r/$|/rooms/new",
    "/manual/",
    # These have a sweep of their own.
    "/skills(?!/benchmarks)|/gold|/dividends|/benchmarks/tasks",
)
TURNS = _any_of(
    r"/$|/docket|/calendar/|/arenas/?$|/arenas/\d+/(completion|draw|signals)",
    r"/admin/($|arenas/$|arenas/\d+/($|spoken)|conflicts|notices/retry)",
)
ARENA = _any_of(
    r"/arenas/\d+/(rules/|clone/|do/|versions|seats/take/|conflicts|appeal/|ask-the-senate/)",
    r"/arenas/\d+/(gates/|dispute/|assess/|cite/|papers|publication)|/labs/",
    r"/admin/(login|offices|invite|extend|remind|archive|arenas/\d+/(do|invite|cases))|/offices",
    "/(join|letter|calendar|shared|r(/\\w+)?)/unknown|/search/?$|/arenas/new/",
    r"/service|/arenas/\d+/report/(links|interests)",
    "/senate/(sanctions|reports|erasures|moderation|treasury|payouts|gates)",
)


def _has_field(*types):
    return lambda procedure: any(field.type in types for field in procedure.places.values())


# These show answers only in some mechanisms.
ANSWERS_IF = {
    ARGUMENT: lambda one: one.replies,
    CITATIONS: _has_field("citations", "studies"),
    _any_of("/hypotheses|/graph", r"/arenas/\d+/follow-up/"): lambda one: one.hypothesis,
    _any_of(r"/arenas/\d+/decision"): _has_field("criteria"),
    _any_of("/rooms"): lambda one: one.in_room,
    _any_of("/markets"): _has_field("order"),
    _any_of("/challenges"): lambda one: one.slug in ("challenge_prize", "benchmark_tournament"),
    _any_of("/judges|/runner", r"/arenas/\d+/(runs|calls)"): lambda one: one.rule_of(AiJudgedRule),
    _any_of("/senate"): lambda one: one.slug.startswith("senate") or "appeal" in one.slug,
    _any_of("(/skills)?/benchmarks", r"/arenas/\d+/attempts"): _has_field("factor"),
    _any_of(r"/(arenas|people)/\d+/quality"): _has_field("marks"),
}


def shows(path, procedure):
    if MAIN.match(path):
        return Shows.MAIN
    if procedure.hypothesis and path == f"/arenas/new/{procedure.slug}/":
        return Shows.ARENA  # It offers the hypotheses of other arenas.
    if NO_ARENA.match(path):
        return Shows.NO_ARENA
    if ARENA.match(path):
        return Shows.ARENA
    if TURNS.match(path):
        return Shows.TURNS
    holds = next((holds for paths, holds in ANSWERS_IF.items() if paths.match(path)), None)
    if holds is None:
        return Shows.ANSWERS
    if not holds(procedure):
        return Shows.ARENA
    return Shows.ANSWERS if CITATIONS.match(path) or ARGUMENT.match(path) else Shows.MAIN
