from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from arena.base.commands import CruxCommand, member_at


class Command(CruxCommand):
    help = "Print a password reset link, for when no administrator can sign in."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("email")

    def handle(self, *args: Any, email: str, **options: Any) -> None:
        from arena.people import actions

        account = member_at(email.strip())
        issued = actions.issue_reset_link(actor=None, account=account)
        self.stdout.write((settings.BASE_URL or "http://127.0.0.1:8000") + issued.path)
