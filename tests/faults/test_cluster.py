"""Two web processes and two workers, on one PostgreSQL and one folder."""

import re

import pytest

from tests.cast import cite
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
from tests.mailbox import Mailbox
from tests.servers import until

pytestmark = pytest.mark.slow
WAITING = "pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'"


def test_two_of_each_share_the_work_and_outlive_a_restart_of_the_database(postgres, tmp_path):
    """It is one test, since starting them is much of its time."""
    with Mailbox() as mailbox:
        site = Site(
            tmp_path / "data",
            postgres.new_database(),
            CRUX_SMTP_URL=f"smtp://127.0.0.1:{mailbox.port}",
            CRUX_BASE_URL="http://crux.example.org",
        )
        parts = [site.server("--only", part) for part in ("web", "web", "worker", "worker")]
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
            pages_and_sockets_recover_from_a_restart(site, webs, postgres)
            a_deadline_passes_once(site, site.scene.also_late)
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

    bundles = [re.match(r"\[Crux\] (\d+) notices", email["Subject"]) for email in mailbox.messages]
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
