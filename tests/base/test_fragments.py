from django.template import Context, Template
from django.utils import timezone

from arena.base import caches

PART = Template("{% remember key %}{{ key }} {{ other }}{% endremember %}")


def drawn(key, other):
    return PART.render(Context({"key": key, "other": other}))


def test_a_part_is_drawn_once_for_its_values_and_stays_escaped():
    assert drawn("<a>", 1) == drawn("<a>", 2) == "&lt;a&gt; 1"
    assert drawn("b", 2) == "b 2"


def test_each_time_zone_has_its_own():
    assert drawn("c", 1) == "c 1"
    with timezone.override("Asia/Tokyo"):
        assert drawn("c", 2) == "c 2"


def test_emptying_the_caches_forgets_it():
    drawn("d", 1)
    caches.clear_all()

    assert drawn("d", 2) == "d 2"
