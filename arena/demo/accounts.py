"""The demo's accounts. They are named for their roles, and have no passwords."""

from dataclasses import dataclass

from arena.base.prepared import prepared
from arena.people.actions import NewAccount, create_account
from arena.people.models import User

_with_email = prepared(lambda email: User.objects.filter(email=email))


@dataclass(frozen=True)
class Account:
    key: str
    role: str

    @property
    def name(self) -> str:
        return f"Demo {self.role}"

    @property
    def email(self) -> str:
        return f"{self.key}@demo.invalid"

    def user(self) -> User:
        if existing := _with_email(self.email):
            return existing[0]
        details = NewAccount(self.name, self.email, password=None)
        return create_account(details, administrator=self.key == "administrator")


SWITCHABLE = [
    Account("chair", "Chair"),
    Account("theorist", "Theorist"),
    Account("skeptic", "Skeptic"),
    Account("expert", "Expert"),
    Account("synthesizer", "Synthesizer"),
    Account("spectator", "Spectator"),
    Account("author", "Author"),
    Account("reviewer", "Reviewer"),
    Account("juror_1", "Juror 1"),
    Account("senator_1", "Senator"),
    Account("clerk", "Clerk"),
    Account("conflict_officer", "Conflict Officer"),
    Account("moderator", "Moderator"),
    Account("administrator", "Administrator"),
]
EXTRAS = [
    Account("second_reviewer", "Second Reviewer"),
    Account("juror_2", "Juror 2"),
    Account("juror_3", "Juror 3"),
    *(Account(f"senator_{number}", f"Senator {number}") for number in range(2, 6)),
    *(Account(f"panellist_{number}", f"Panellist {number}") for number in range(1, 15)),
    *(Account(f"audience_{number}", f"Audience {number}") for number in range(1, 5)),
]
BY_KEY = {account.key: account for account in (*SWITCHABLE, *EXTRAS)}


def user(key: str) -> User:
    return BY_KEY[key].user()
