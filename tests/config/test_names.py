"""A name means one thing in the whole project."""

import re
from collections import Counter

from tests.config.test_extending import SOURCE


def test_no_class_name_is_defined_twice():
    found = Counter(re.findall(r"^class ([A-Z]\w*)", "\n".join(SOURCE.values()), re.MULTILINE))
    twice = {name for name, times in found.items() if times > 1}

    # Django wants each `Command`. One `Group` is a model, and the other is in `arena.methods`,
    # whose names later releases keep.
    assert (twice, found["Group"]) == ({"Command", "Group"}, 2)
