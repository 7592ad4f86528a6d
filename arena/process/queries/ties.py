"""What Crux can tell, unasked, of the ties between those who judge and those who are judged."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from django.utils.text import capfirst

from arena.people.models import Interest, User
from arena.people.queries import further_addresses
from arena.process.access import ArenaState
from arena.process.models import Arena, Seat
from arena.spec import AUDIENCE, RoleRef

# Sharing one of these says nothing about where someone works.
COMMON_MAIL = re.compile(
    r"(aol|fastmail|gmail|gmx|googlemail|hotmail|icloud|live|mac|mail|me|msn|naver|outlook|pm"
    r"|posteo|proton|protonmail|qq|126|163|tutanota|web|yahoo|yandex|ymail|zoho)"
    r"\.(com?\.)?[a-z]{2,3}|.*\.invalid"
)
# Under these, an institution's name is one label further left, as in ox.ac.uk.
SECOND_LEVELS = {"ac", "co", "com", "edu", "go", "gov", "net", "nhs", "or", "org", "re", "res"}
AUTHORSHIP = ["holder", "arena", "blind", "arena__audience"]


@dataclass(frozen=True)
class TieSign:
    key: str
    words: str
    # It rests on a blind or private item elsewhere, so only the two whom it ties may know of it.
    is_secret: bool = False

    @property
    def is_declared(self) -> bool:
        return self.key.startswith("interest:")


def signs(state: ArenaState) -> dict[User, list[TieSign]]:
    """For each person in a neutral seat. An agent has the ties of its owner.

    A blind party is not named. A secret tie to one is left out, since nobody could be told of it.
    """
    held = [s for s in state.seats if s.holder and s.is_current and s.role != AUDIENCE]
    people = User.objects.in_bulk({seat.holder.principal for seat in held if seat.holder})
    parties, neutrals = {}, []
    for seat in held:
        assert seat.holder is not None
        role = state.procedure.role(seat.role)
        if role.is_party:
            party = people[seat.holder.principal]
            parties[party] = f"a blind {role.label}" if role.blind else str(party)
        elif seat.is_accepted and not (role.argues or role.joins_in):
            neutrals.append(seat.holder)
    if not (parties and neutrals):
        return {}
    known = KnownTies(list(people), has_payout=bool(state.arena.terms.stakes.payout_tokens))
    found = {
        person: [
            sign
            for party, name in parties.items()
            if party.pk != person.principal
            for sign in known.between(people[person.principal], party, name)
            if not sign.is_secret or name == str(party)
        ]
        for person in neutrals
    }
    if any(role.blind and role.is_party for role in state.procedure.roles):
        for person in {office.holder for office in state.offices} & found.keys() - {state.presider}:
            found[person].append(
                TieSign("office", "Holds an office that shows who the parties are.")
            )
    return found


class KnownTies:
    def __init__(self, people: list[int], *, has_payout: bool = False) -> None:
        self.has_payout = has_payout
        self.interests = defaultdict[int, list[Interest]](list)
        for interest in Interest.objects.filter(person__in=people, ended_at=None):
            self.interests[interest.person_id].append(interest)
        self.addresses = defaultdict[int, list[str]](list)
        for row in further_addresses().filter(user__in=people):
            self.addresses[row.user_id].append(row.email)
        # Those who walked in to one contest are rivals, and wrote nothing together.
        authors = Seat.objects.filter(
            holder__in=people,
            role_ref=RoleRef.SUBMITTER,
            accepted_version__isnull=False,
            walked_in=False,
        )
        self.wrote = defaultdict[int, set[int]](set)
        self.secret = set[int]()
        for person, arena, blind, audience in authors.values_list(*AUTHORSHIP):
            self.wrote[person].add(arena)
            if blind or audience in Arena.PRIVATE:
                self.secret.add(arena)

    def between(self, person: User, party: User, name: str = "") -> Iterator[TieSign]:
        def sign(kind: str, words: str, is_secret: bool = False) -> TieSign:
            return TieSign(f"{kind}:{party.pk}", words, is_secret)

        places = {_folded(place) for place in party.affiliations}
        for place in person.affiliations:
            if _folded(place) in places:
                yield sign(f"affiliation:{_folded(place)}", f"Shares {place} with {name}.")
        if domains := self._institutions(person) & self._institutions(party):
            yield sign("domain", f"Shares the email domain {min(domains)} with {name}.")
        if shared := self.wrote[person.pk] & self.wrote[party.pk]:
            words = f"Is a co-author with {name} of another item here."
            yield sign("co-author", words, is_secret=shared <= self.secret)
        for interest in self.interests[person.pk]:
            at_their_place = interest.organisation and _folded(interest.organisation) in places
            if interest.member_id == party.pk or at_their_place:
                stake = self.has_payout and interest.kind == Interest.Kind.FINANCIAL
                what = "May have a stake in the payout to" if stake else "Has declared a tie to"
                yield sign(f"interest:{interest.pk}", f"{what} {name}.")
        for interest in self.interests[party.pk]:
            if interest.member_id == person.pk:
                yield sign(
                    f"interest:{interest.pk}", f"{capfirst(name)} has declared a tie to them."
                )

    def _institutions(self, person: User) -> set[str]:
        return set(map(institution, [person.email, *self.addresses[person.pk]])) - {""}


def institution(email: str) -> str:
    """The domain without its department: med.example.edu and example.edu are one place."""
    domain = email.rpartition("@")[2].lower()
    labels = domain.split(".")
    national = len(labels) > 2 and labels[-2] in SECOND_LEVELS and len(labels[-1]) == 2
    return "" if COMMON_MAIL.fullmatch(domain) else ".".join(labels[-3 if national else -2 :])


def _folded(name: str) -> str:
    return " ".join(re.findall(r"\w+", name.casefold())).removeprefix("the ")
