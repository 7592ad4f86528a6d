"""Where the demo plugs in."""

from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from arena.base.periodic_jobs import PERIODIC_JOBS, PeriodicJob
from arena.browse.views.lists import HOME_PANELS
from arena.demo import room

PERIODIC_JOBS.add(PeriodicJob(room.play_along, every_seconds=2))


@HOME_PANELS.add
def waiting_room(request: HttpRequest) -> list[SafeString]:
    arena = room.open_meeting()
    return [render_to_string("demo/room.html", {"arena": arena}, request)] if arena else []
