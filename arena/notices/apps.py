from importlib import import_module

from django.apps import AppConfig


class NoticesConfig(AppConfig):
    name = "arena.notices"

    def ready(self) -> None:
        from arena.base import sweeps
        from arena.notices.mail import send_due
        from arena.notices.reminders import remind_of_deadlines

        import_module("arena.notices.reactions")
        import_module("arena.notices.admin")
        sweeps.register(remind_of_deadlines, every_seconds=20)
        sweeps.register(send_due, every_seconds=5, slow=True)
