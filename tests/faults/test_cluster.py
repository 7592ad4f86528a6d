"""Two web processes and two workers, on one PostgreSQL and one folder.

For the full form set CRUX_FAULT_KILLS=20, and for other moments CRUX_FUZZ_SEED to any word.
"""

import os
import re
import time
from collections import Counter
from contextlib import contextmanager, suppress
from random import Random
from threading import Event, Thread

import psycopg
import pytest

from tests.agents import personas
from tests.cast import cite
from tests.faults.crowd import Crowd
from tests.faults.sites import (
    PATIENCE,
    Site,
    Writers,
    client,
    convince,
    get,
    hears,
    together,
    watching,
)
from tests.fuzzing.trying import SEED
from tests.mailbox import Mailbox
from tests.providers import Providers
from tests.servers import until

pytestmark = pytest.mark.slow
KILLS = int(os.environ.get("CRUX_FAULT_KILLS", "2"))
WAITING = "pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'"


def test_two_of_each_share_the_work_and_outlive_kills_and_a_restart(postgres, tmp_path):
    """It is one test, since starting them is much of its time."""
    with Mailbox() as mailbox, Providers() as providers:
        providers.otherwise = personas.play
        site = Site(
            tmp_path / "data",
            postgres.new_database(),
            CRUX_SMTP_URL=f"smtp://127.0.0.1:{mailbox.port}",
            CRUX_BASE_URL="http://crux.example.org",
            CRUX_PROVIDER_LOCAL_URL=providers.urls["local"],
        )
        parts = [site.server("--only", part) for part in ("web", "web", "worker", "worker")]
        for part in parts:  # So that the provider can tell who is calling.
            part.environment["CRUX_PROVIDER_LOCAL_KEY"] = f"key-of-{part.port}"
        with together(*parts):
            webs = parts[:2]
            site.play("cluster")
            a_sign_in_holds_at_both(site, webs)
            a_turn_posted_to_one_reaches_a_socket_on_the_other(site, *webs)
            a_file_sent_to_one_is_served_by_the_other(site, *webs)
            failed_sign_ins_are_counted_together(webs)
            a_deadline_passes_once(site, site.scene.late)
            a_market_pays_once(site)
            each_notice_is_given_and_sent_once(site, mailbox)
            assert [part.output for part in parts if "ERROR" in part.output] == []

            for part in parts:
                part.may_log_faults = True
            random, urls = Random(SEED), [web.url for web in webs]
            with claims_running_out(site), Crowd(site, urls, SEED) as crowd:
                for kill in range(KILLS):
                    if kill == KILLS // 2:
                        pages_and_sockets_recover_from_a_restart(site, webs, postgres)
                    time.sleep(random.uniform(0, 1))
                    busy = writing(webs, crowd) if kill % 2 else calling(providers, parts, crowd)
                    time.sleep(random.uniform(0, 0.05))
                    busy.kill_and_start_again()
            all_that_was_acknowledged_is_there_once(site, crowd)
            each_agent_did_each_thing_once(site, crowd)
            a_deadline_passes_once(site, site.scene.also_late)
            print(f"{KILLS} kills, {len(providers.asked)} calls to a model:", dict(crowd.counts))
    assert "every record is intact" in site.does("verify")


def a_sign_in_holds_at_both(site, webs):
    """So they have one secret key, though they started together in an empty folder."""
    for web in webs:
        assert "Sign out" in get(web.url, cookies=site.scene.cookies).text


def a_turn_posted_to_one_reaches_a_socket_on_the_other(site, one, other):
    with watching(other, site.scene.debate) as socket:
        submit(one, site.scene.tokens[0], site.scene.debate, argument="Sent to the first.")
        hears(socket, "Sent to the first.")


def a_file_sent_to_one_is_served_by_the_other(site, one, other):
    files, token = f"/api/v1/arenas/{site.scene.trial}/files", site.scene.tokens[0]
    with client(one.url, token) as api:
        digest = api.post(files, files={"file": ("data.csv", b"a,b\n1,2\n")}).json()["digest"]
    answer = submit(other, token, site.scene.trial, title="Data", description="All.", file=digest)
    with client(other.url, token) as api:
        assert api.get(f"{files}/{answer['id']}/file").content == b"a,b\n1,2\n"


def failed_sign_ins_are_counted_together(webs):
    def attempt(web):
        with client(web.url) as browser:
            browser.headers["Host"] = "crux.example.org"  # As a proxy in front would pass it on.
            token = browser.get("/accounts/login/").cookies["crux_csrf"]
            form = {"login": "me@absent.example", "password": "wrong", "csrfmiddlewaretoken": token}
            return browser.post("/accounts/login/", data=form).text

    pages = [attempt(webs[number % 2]) for number in range(7)]
    assert ["Too many failed attempts" in page for page in pages] == [False] * 5 + [True] * 2


def a_deadline_passes_once(site, arena):
    both_workers_take_up(site, arena)
    assert site.count(f"process_event WHERE arena_id = {arena} AND kind = 'overdue'") == 1


def a_market_pays_once(site):
    assert site.count("ledger_transfer WHERE kind = 'settlement'") == 0
    both_workers_take_up(site, site.scene.market)
    assert site.count("ledger_transfer WHERE kind = 'settlement'") == 1
    assert site.count("process_event WHERE kind = 'market-paid'") == 1


def each_notice_is_given_and_sent_once(site, mailbox):
    reminders = f"notices_notice WHERE arena_id = {site.scene.nearly_late} AND once LIKE 'near-%'"
    until(lambda: site.count(reminders), PATIENCE)
    with site.database.connect() as holder, holder.transaction():
        holder.execute("LOCK notices_notice IN EXCLUSIVE MODE")
        holder.execute("UPDATE notices_notice SET send_at = at WHERE attempts = 0")
        until(lambda: site.count(f"{WAITING} AND query LIKE 'UPDATE%'") == 2, PATIENCE)
    until(lambda: not site.count("notices_notice WHERE mail = 'queued'"), PATIENCE)

    bundles = [
        re.match(r" ?\[Crux\] (\d+) notices", email["Subject"]) for email in mailbox.messages
    ]
    emailed = sum(int(bundle[1]) if bundle else 1 for bundle in bundles)
    assert emailed == site.count("notices_notice WHERE mail = 'sent'")
    assert site.sql(f"SELECT mail FROM {reminders}") == [("sent",)]


def pages_and_sockets_recover_from_a_restart(site, webs, postgres):
    scene = site.scene
    with (
        Writers(scene, *(web.url for web in webs)) as writers,
        watching(webs[0], scene.debate) as first,
        watching(webs[1], scene.debate) as second,
    ):
        writers.go_on(10)
        postgres.crash()
        try:
            for web in webs:
                requests_fail_clearly(web, scene)
            until(lambda: writers.refused, PATIENCE)
        finally:
            postgres.start()
        writers.go_on(10)
        submit(webs[1], scene.tokens[1], scene.debate, argument="Sent after the restart.")
        hears(first, "Sent after the restart.")
        hears(second, "Sent after the restart.")

    refusals = {(reply.status_code, reply.json()["code"]) for reply in writers.refused}
    assert (refusals, writers.cut_off) == ({(503, "unavailable")}, [])
    assert site.lacks(writers.acknowledged) == []
    for web in webs:
        # More than it has threads, each of which had a connection.
        assert all("Sign out" in get(web.url, cookies=scene.cookies).text for _ in range(10))
        assert get(f"{web.url}/healthz").json() == {"database": "ok", "worker": "ok"}


def writing(webs, crowd):
    """The web process that is next in the middle of a write."""
    url = until(crowd.writing_to, PATIENCE, every=0.002)
    return next(web for web in webs if web.url == url)


def calling(providers, parts, crowd):
    """The worker that next calls a model."""
    calls = len(providers.asked)
    until(lambda: crowd.check() or providers.asked[calls:], PATIENCE, every=0.002)
    return next(part for part in parts if f"key-of-{part.port}" in providers.asked[calls][1])


@contextmanager
def claims_running_out(site):
    """A claim on an agent's work lasts five minutes from its last renewal, and here 3 seconds."""
    stale = "state = 'working' AND due_at BETWEEN now() AND now() + interval '297 seconds'"
    stop = Event()

    def shorten():
        while not stop.wait(0.5):
            with suppress(psycopg.OperationalError):
                site.sql(f"UPDATE agents_work SET due_at = now() WHERE {stale}")

    (thread := Thread(target=shorten)).start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def all_that_was_acknowledged_is_there_once(site, crowd):
    by_people = "author_id IN (SELECT id FROM people_user WHERE provider = '')"
    for party in crowd.parties:
        named = f"question LIKE '% of the {type(party).__name__} holds'"
        arenas = f"SELECT id, question FROM process_arena WHERE {named}"
        assert dict(site.sql(f"{arenas} AND decided_at IS NOT NULL")) == party.questions
        assert len(site.sql(arenas)) == len(party.questions)

        theirs = f"arena_id IN (SELECT id FROM process_arena WHERE {named})"
        answers = site.sql(
            f'SELECT key, arena_id, "values"::text FROM process_contribution '
            f"WHERE {theirs} AND {by_people} ORDER BY id"
        )
        receipted = {one["id"] for one in party.receipts}
        noted = [(arena, values) for key, arena, values in answers if key not in receipted]
        assert site.lacks(party.receipts) == [] and len(receipted) == len(party.receipts)
        for (arena, values), (room, line) in zip(noted, party.lines, strict=True):
            assert arena == room and line in values
        remarks = f"SELECT arena_id, text FROM process_comment WHERE {theirs} AND {by_people}"
        assert site.sql(f"{remarks} ORDER BY id") == party.remarks

        # Each went the same way, so each has as many seats, stages and results as the others.
        steps = ("phase-opened", "phase-closed", "tallied", "decided", "accepted")
        events = f"SELECT kind, arena_id FROM process_event WHERE {theirs} AND kind IN {steps}"
        times = Counter(site.sql(events))
        for kind in steps:
            [usual] = {times[kind, arena] for arena in party.questions}
            assert usual > 0, kind
        assert {times["decided", arena] for arena in party.questions} == {1}
        stages = f"SELECT arena_id, phase FROM process_stage WHERE {theirs}"
        assert set(Counter(site.sql(stages)).values()) == {1}


def each_agent_did_each_thing_once(site, crowd):
    debaters = crowd.parties[0]
    by_agents = "author_id IN (SELECT id FROM people_user WHERE provider <> '')"
    turns = site.sql(
        "SELECT c.arena_id, role, phase FROM process_contribution c "
        f"JOIN process_stage s ON s.id = stage_id WHERE {by_agents}"
    )
    polls = ["first_convictions", "final_convictions"]
    owed = {
        "skeptic": [*polls, "skeptic", "nominations", "crux_ratings"],
        "synthesizer": [*polls, "synthesizer", "another_cycle"],
    }
    assert Counter(turns) == Counter(
        (arena, role, phase)
        for arena in debaters.questions
        for role in owed
        for phase in owed[role]
    )
    replies = site.sql(f"SELECT arena_id, thread->>'to' FROM process_comment WHERE {by_agents}")
    assert len(replies) == len(set(replies)) >= len(debaters.questions)
    assert site.count("agents_work WHERE state = 'stuck'") == 0
    debaters.counts.update({"agents' turns": len(turns), "agents' replies": len(replies)})


def requests_fail_clearly(web, scene):
    for cookies in ({}, scene.cookies):
        page = get(f"{web.url}/arenas/{scene.debate}/", cookies=cookies)
        assert (page.status_code, page.headers["Retry-After"]) == (503, "5")
        assert "Crux cannot use its database just now" in page.text
    with client(web.url, scene.tokens[0]) as api:
        assert convince(api, scene.poll, 1).json()["code"] == "unavailable"
    health = get(f"{web.url}/healthz")
    assert (health.status_code, health.json()["database"]) == (503, "unreachable")


def both_workers_take_up(site, arena):
    """It falls due under a lock, which is released only once each worker is waiting for it."""
    with site.database.connect() as holder:
        with holder.transaction():
            holder.execute(f"SELECT FROM process_arena WHERE id = {arena} FOR KEY SHARE")
            site.sql(f"UPDATE process_arena SET due_at = '2001-01-01' WHERE id = {arena}")
            until(lambda: site.count(f"{WAITING} AND query LIKE 'SELECT%'") == 2, PATIENCE)
        [(released,)] = holder.execute("SELECT clock_timestamp()")
    unfinished = (
        f"pg_stat_activity WHERE backend_type = 'client backend' AND xact_start < '{released}'"
    )
    until(lambda: not site.count(unfinished), PATIENCE)


def submit(web, token, arena, **answer):
    with client(web.url, token) as api:
        [turn] = api.get(f"/api/v1/turns?arena={arena}").json()["items"]
        body = {"answer": answer | {"citations": [cite()]}}
        reply = api.post(f"/api/v1/turns/{turn['id']}/submit", json=body)
    assert reply.is_success, reply.text
    return reply.json()["contributions"][0]
