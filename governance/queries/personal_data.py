"""Everything that Crux holds about one person and their agents, for them to download."""

from collections.abc import Callable
from typing import Any

from allauth.account.models import EmailAddress
from allauth.socialaccount.models import SocialAccount
from allauth.usersessions.models import UserSession
from django.db.models import Q, QuerySet

from arena.arguments.models import Upvote
from arena.base.hooks import Hook
from arena.briefs.models import SummaryRevision
from arena.engine import Comment, Contribution, Seat, models
from arena.evidence.models import TextAsk
from arena.experiments.models import Experiment, ExperimentResult, LaterBelief
from arena.knowledge.models import (
    ArtifactVersion,
    Hypothesis,
    HypothesisRelation,
    NameMerge,
    Replication,
)
from arena.ledger import books
from arena.ledger.models import Entry
from arena.literature.models import AttachedPaper, OutsideSearch
from arena.people.access import kin
from arena.people.models import User
from arena.reports.models import ReportLink
from arena.rooms.models import HeldQuestion, NotedLine, RoomGuest
from governance.models import Proposal, Report

# Upper packages add what they hold, under keys of their own.
PERSONAL_DATA = Hook[Callable[[User], dict[str, Any]]]()


def rows(found: QuerySet[Any], *names: str) -> list[Any]:
    return list(found.order_by("pk").values(*names))


def _on_questions(person: User) -> dict[str, Any]:
    plan = (
        "title",
        "design",
        "positive",
        "favours",
        "earlier_designs",
        "cost",
        "currency",
        "weeks",
    )
    committed = ("side", "would_change", "likely", "if_positive", "if_negative", "at")
    return {
        "hypotheses": rows(
            Hypothesis.objects.filter(kin("owner", person)), "id", "statement", "background"
        ),
        "relations": rows(
            HypothesisRelation.objects.filter(kin("by", person)),
            *("hypothesis", "kind", "other", "reason", "at"),
        ),
        "followed": rows(person.followed.all(), "hypothesis"),
        "summaries": rows(
            SummaryRevision.objects.filter(kin("by", person)), "hypothesis", "text", "reason", "at"
        ),
        "experiments": rows(Experiment.objects.filter(kin("owner", person)), "id", *plan, "state"),
        "results": rows(
            ExperimentResult.objects.filter(kin("by", person)),
            *("experiment", "finding", "summary", "file_name", "data_at", "reason", "at"),
        ),
        "commitments": rows(person.commitments.all(), "experiment", *committed),
        "later_beliefs": rows(
            LaterBelief.objects.filter(commitment__person=person),
            *("commitment__experiment", "belief", "reason", "at"),
        ),
    }


def _in_rooms(person: User) -> dict[str, Any]:
    """What they gave as a guest is theirs too, once they have claimed it."""
    claimed = RoomGuest.objects.filter(claimed_by=person).values("account")
    return {
        "noted_lines": rows(NotedLine.objects.filter(noted_by=person), "room", "speaker", "text"),
        "held_questions": rows(HeldQuestion.objects.filter(author=person), "room", "text"),
        "contributions_as_a_guest": rows(
            Contribution.objects.filter(author__in=claimed), "arena", "stage__phase", "at", "values"
        ),
        "comments_as_a_guest": rows(
            Comment.objects.filter(author__in=claimed), "arena", "kind", "at", "text", "thread"
        ),
        "votes_as_a_guest": rows(
            Upvote.objects.filter(person__in=claimed), "question__arena", "question__thread"
        ),
    }


def personal_data(person: User) -> dict[str, Any]:
    """Other people's words are theirs, and are left out."""
    accounts = User.objects.filter(Q(pk=person.pk) | Q(owner=person))
    wallets = [books.wallet(account.pk) for account in accounts]
    disclosed = models.Conflict.objects.filter(
        kin("person", person), source=models.Conflict.Source.SELF
    )
    return {
        "format": "crux-personal-data",
        "format_version": 1,
        "accounts": rows(
            accounts,
            "id",
            "name",
            "username",
            "email",
            "email_confirmed",
            "affiliations",
            "orcid",
            "time_zone",
            "joined_at",
        ),
        "addresses": rows(EmailAddress.objects.filter(user=person), "email", "verified", "primary"),
        "sign_ins": rows(UserSession.objects.filter(user=person), "created_at", "ip", "user_agent"),
        "interests": rows(
            person.interests.all(), "kind", "details", "organisation", "declared_at", "ended_at"
        ),
        "providers": rows(SocialAccount.objects.filter(user=person), "provider", "uid"),
        "offices": rows(person.offices.all(), "kind", "arena", "given_at", "ended_at"),
        "labs": rows(
            person.lab_memberships.all(), "lab", "is_lead", "invited_at", "joined_at", "ended_at"
        ),
        "publication_consents": rows(
            person.publication_consents.all(), "request__arena", "agrees", "answered_at"
        ),
        "terms": rows(person.terms.all(), "starts_at", "ends_at"),
        "seats": rows(
            Seat.objects.filter(kin("holder", person)), "arena", "holder", "role", "state"
        ),
        "contributions": rows(
            Contribution.objects.filter(kin("author", person)),
            "arena",
            "author",
            "stage__phase",
            "item",
            "at",
            "values",
        ),
        "comments": rows(
            Comment.objects.filter(kin("author", person)), "arena", "kind", "at", "text", "thread"
        ),
        "votes_for_questions": rows(
            Upvote.objects.filter(person=person), "question__arena", "question__thread"
        ),
        "artifacts": rows(
            ArtifactVersion.objects.filter(
                kin("artifact__owner", person) & Q(by=None) | kin("by", person)
            ),
            *("artifact", "artifact__kind", "number", "title", "text", "at"),
        ),
        **_on_questions(person),
        **_in_rooms(person),
        "replications": rows(
            Replication.objects.filter(kin("by", person)),
            "version__artifact",
            "verdict",
            "text",
            "at",
        ),
        "names_merged": rows(NameMerge.objects.filter(kin("by", person)), "at", "reason"),
        "name_merges_undone": rows(
            NameMerge.objects.filter(kin("undone_by", person)), "undone_at", "why_undone"
        ),
        "drafts": rows(
            models.Draft.objects.filter(kin("author", person)), "arena", "phase", "form"
        ),
        "uploads": rows(
            models.Upload.objects.filter(kin("uploader", person)), "arena", "name", "size", "digest"
        ),
        "attached_papers": rows(
            AttachedPaper.objects.filter(kin("upload__uploader", person)), "upload__arena", "ref"
        ),
        "searches": rows(OutsideSearch.objects.filter(kin("person", person)), "at", "query"),
        "texts_asked_for": rows(TextAsk.objects.filter(kin("person", person)), "at", "ref"),
        "report_links": rows(
            ReportLink.objects.filter(made_by=person), "arena", "made_at", "revoked_at"
        ),
        "signals": rows(models.Signal.objects.filter(person=person), "arena", "item", "favours"),
        "disclosures": rows(disclosed, "arena", "item", "state", "details"),
        "proposals": rows(
            Proposal.objects.filter(kin("proposer", person)), "id", "title", "text", "state"
        ),
        "appeals": rows(person.appeals.all(), "id", "about", "ground", "statement", "state"),
        "reports": rows(Report.objects.filter(kin("by", person)), "arena", "at", "reason"),
        "sanctions": rows(person.sanctions.all(), "kind", "reason", "at", "until", "lifted_at"),
        "notices": rows(person.notices.all(), "kind", "text", "at", "mail"),
        "statement": rows(
            Entry.objects.filter(account__name__in=wallets),
            "transfer__at",
            "transfer__memo",
            "amount",
            "balance",
        ),
        "debts": rows(person.debts.all(), "payout__arena", "market", "amount"),
        "outside_payments": rows(
            person.outside_payments.all(), "amount", "reference", "memo", "at"
        ),
        **{key: found for held in PERSONAL_DATA for key, found in held(person).items()},
    }
