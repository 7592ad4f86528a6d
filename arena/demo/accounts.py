"""The demo's accounts. They are named for their roles, and have no passwords."""

from dataclasses import dataclass

from arena.base import plain_sql
from arena.people.actions import NewAccount, create_account
from arena.people.models import User


@dataclass(frozen=True)
class DemoAccount:
    key: str
    role: str

    @property
    def name(self) -> str:
        return f"Demo {self.role}"

    @property
    def email(self) -> str:
        return f"{self.key}@demo.invalid"

    def user(self) -> User:
        if existing := plain_sql.rows(User, "email = %s", self.email):
            return existing[0]
        details = NewAccount(self.name, self.email, password=None)
        return create_account(details, administrator=self.key == "administrator")


SWITCHABLE = [
    DemoAccount("chair", "Chair"),
    DemoAccount("theorist", "Theorist"),
    DemoAccount("skeptic", "Skeptic"),
    DemoAccount("expert", "Expert"),
    DemoAccount("synthesizer", "Synthesizer"),
    DemoAccount("spectator", "Spectator"),
    DemoAccount("author", "Author"),
    DemoAccount("reviewer", "Reviewer"),
    DemoAccount("juror_1", "Juror 1"),
    DemoAccount("senator_1", "Senator"),
    DemoAccount("clerk", "Clerk"),
    DemoAccount("conflict_officer", "Conflict Officer"),
    DemoAccount("moderator", "Moderator"),
    DemoAccount("administrator", "Administrator"),
]
EXTRAS = [
    DemoAccount("second_reviewer", "Second Reviewer"),
    DemoAccount("juror_2", "Juror 2"),
    DemoAccount("juror_3", "Juror 3"),
    *(DemoAccount(f"senator_{number}", f"Senator {number}") for number in range(2, 6)),
    *(DemoAccount(f"panellist_{number}", f"Panellist {number}") for number in range(1, 15)),
    *(DemoAccount(f"audience_{number}", f"Audience {number}") for number in range(1, 5)),
]
BY_KEY = {account.key: account for account in (*SWITCHABLE, *EXTRAS)}


def user(key: str) -> User:
    return BY_KEY[key].user()
