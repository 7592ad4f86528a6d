from argparse import ArgumentParser
from typing import Any

from arena.base.commands import CruxCommand, member_at


class Command(CruxCommand):
    help = "Remove an account's second factor, for someone who has lost their device and codes."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("email")

    def handle(self, *args: Any, email: str, **options: Any) -> None:
        from arena.people import actions

        account = member_at(email.strip())
        actions.remove_second_factor(account)
        self.tell(f"{account.email} is signed out everywhere, and can sign in without a code.")
