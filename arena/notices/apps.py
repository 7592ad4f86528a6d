from importlib import import_module

from django.apps import AppConfig


class NoticesConfig(AppConfig):
    name = "arena.notices"

    def ready(self) -> None:
        from arena.base import periodic_jobs
        from arena.notices.actions import forget_preferences, renew_calendar
        from arena.notices.mail import send_due
        from arena.notices.reminders import remind_of_deadlines
        from arena.people.actions.addresses import ON_ADDRESS_FREED
        from arena.people.actions.passwords import ON_ACCESS_ENDED

        import_module("arena.notices.reactions")
        import_module("arena.notices.findings")
        import_module("arena.notices.markets")
        import_module("arena.notices.admin")
        ON_ADDRESS_FREED.append(forget_preferences)
        ON_ACCESS_ENDED.append(lambda account: renew_calendar(actor=account))
        periodic_jobs.register(remind_of_deadlines, every_seconds=20)
        periodic_jobs.register(send_due, every_seconds=5, slow=True)
