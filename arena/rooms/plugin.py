"""Where rooms plug in. Importing a module adds its field, rule or reactions."""

from arena.browse.views.lists import HOME_PANELS
from arena.engine import Arena, facts, hooks, reactions, subjects
from arena.people.models import User
from arena.rooms import persuasion  # noqa: F401
from arena.rooms.actions import carrying_on
from arena.rooms.models import HeldQuestion, Room, new_code
from arena.rooms.queries import phones
from arena.rooms.views import afterwards, live
from arena.web.live.shared_views import SHARED_VIEWS
from arena.web.middleware import PAGES_ON_THE_SPOT
from arena.web.views.viewer_regions import ARENA_PANELS

hooks.FIELD_STATES.add(phones.to_mark, "marked_points")
subjects.SUBJECT_KINDS.add(subjects.SubjectKind("Meeting", "None", lambda *_: []), carrying_on.KIND)
ARENA_PANELS.add(afterwards.arena_panel)
HOME_PANELS.add(afterwards.home_panels)
for name, view in live.VIEWS.items():
    SHARED_VIEWS.add(view, name)
for page in ("room", "room_hand_over", "room_screen", "room_remote", "room_phone", "room_summary"):
    PAGES_ON_THE_SPOT.add(page)


@reactions.on(facts.Proposed)
def proposed(arena: Arena, fact: facts.Proposed, by: User | None) -> None:
    if arena.procedure.in_room and fact.version == 1:
        Room.objects.create(arena=arena, code=new_code())


@reactions.on(facts.StageOpened)
def moved_on(arena: Arena, fact: facts.StageOpened, by: User | None) -> None:
    if arena.procedure.in_room:
        Room.objects.filter(arena=arena).update(shown_question="")


@reactions.on(facts.Decided, facts.Withdrawn, facts.Voided)
def ended(arena: Arena, fact: facts.Fact, by: User | None) -> None:
    """Nobody can let these through now, and they never entered the record."""
    if arena.procedure.in_room:
        HeldQuestion.objects.filter(room=arena.pk).delete()
