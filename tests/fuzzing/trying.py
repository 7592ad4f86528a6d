"""How long and from which seed these tests try, so that every run of them is the same run.

For a longer search, set CRUX_FUZZ_TIMES to a multiple and CRUX_FUZZ_SEED to any word.
"""

import os
from contextlib import contextmanager

from django.db import transaction
from hypothesis import HealthCheck, Phase, seed, settings

TIMES = int(os.environ.get("CRUX_FUZZ_TIMES", "1"))
SEED = os.environ.get("CRUX_FUZZ_SEED", "")


def bounded(examples, **more):
    """A failure is not shrunk, which could take minutes."""
    return settings(
        max_examples=examples * TIMES,
        deadline=None,
        database=None,
        derandomize=False,
        suppress_health_check=list(HealthCheck),
        phases=[Phase.generate],
        report_multiple_bugs=False,
        **more,
    )


def seeded(name):
    return seed(f"{SEED} {name}")


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)
