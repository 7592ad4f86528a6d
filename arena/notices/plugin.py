"""Where notices plug in. Importing a module adds its reactions, or its page of the admin."""

from arena.base.periodic_jobs import PERIODIC_JOBS, PeriodicJob
from arena.knowledge.actions.artifacts import ON_REVISED_FOR_OWNER
from arena.knowledge.news import ON_QUESTION_MOVED
from arena.notices import admin, findings, markets, reactions  # noqa: F401
from arena.notices.actions import follow_main_address, forget_preferences, renew_calendar
from arena.notices.mail import send_due
from arena.notices.reminders import remind_of_deadlines
from arena.notices.views import letters_panel
from arena.people.actions.addresses import ON_ADDRESS_FREED, ON_MAIN_ADDRESS_CHANGED
from arena.people.actions.passwords import ON_ACCESS_ENDED
from arena.web.views.viewer_regions import ARENA_PANELS

ARENA_PANELS.add(letters_panel)
ON_QUESTION_MOVED.add(findings.tell_followers)
ON_QUESTION_MOVED.add(markets.tell_traders)
ON_REVISED_FOR_OWNER.add(findings.tell_owner)
ON_ADDRESS_FREED.add(forget_preferences)
ON_MAIN_ADDRESS_CHANGED.add(follow_main_address)
ON_ACCESS_ENDED.add(lambda account: renew_calendar(actor=account))
PERIODIC_JOBS.add(PeriodicJob(remind_of_deadlines, every_seconds=20))
PERIODIC_JOBS.add(PeriodicJob(send_due, every_seconds=5, slow=True))
