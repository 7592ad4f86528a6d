"""The demo's pages are accessible in light and dark, and fit a phone."""

import sqlite3
from contextlib import closing

import pytest

from arena.evidence.identifiers import Identifier
from tests.browser.chromium import barriers, with_axe
from tests.browser.steps import become

pytestmark = pytest.mark.slow

# How its question starts, and its status. Their numbers move when the demo gains an example.
ARENAS = {
    "falsified": ("Beta-carotene", "decided"),
    "delphi": ("What should trials", "running"),
    "grants": ("Seed grants", "decided"),
    "tribunal": ("How should 1,200", "decided"),
    "citizens": ("Should people without", "decided"),
    "collaboration": ("Does a night", "running"),
    "synthesis": ("BCG", "decided"),
    "prize": ("A finger-prick", "decided"),
    "contest": ("Predict which", "running"),
    "tournament": ("The clearest plain", "decided"),
    "market": ("Clearing amyloid", "running"),
    "settled_market": ("An imagined multi-site", "decided"),
    "market_review": ("What has come", "decided"),
    "judged": ("Which agent best", "decided"),
    "being_judged": ("Which agent best", "running"),
    "benchmarked": ("Does this skill", "decided"),
    "being_benchmarked": ("Does this skill", "running"),
    "meeting": ("Holding a", "decided"),
    "choice": ("Which of these three", "decided"),
}
PAGES = {
    None: [
        "/",
        "/arenas/",
        "/arenas/1/",
        "/search/?q=vitamin",
        "/accounts/login/",
        "/accounts/signup/",
        "/absent/",
        "/arenas/4/",
        "/arenas/5/",
        "/arenas/5/report/",
        "/arenas/new/?deciding=a+paper",
        "/mechanisms/peer_review/",
        "/api/v1/docs",
        "/manual/",
        "/manual/start/",
        "/manual/debate/",
        "/manual/deployment/",
        "/hypotheses/",
        "/hypotheses/compare/?h=1&h=2",
        "/hypotheses/graph/",
        "/arenas/{falsified}/",
        "/artifacts/",
        "/evidence/",
        "/arenas/{delphi}/",
        "/arenas/{tribunal}/",
        "/arenas/{citizens}/draw/",
        "/arenas/{synthesis}/",
        "/challenges/",
        "/markets/",
        "/markets/value/",
        "/arenas/{prize}/",
        "/arenas/{tournament}/",
        "/arenas/{settled_market}/",
        "/arenas/{market_review}/",
        "/arenas/{judged}/",
        "/arenas/{choice}/",
        "/arenas/{judged}/runs/2/1/",
        "/skills/",
        "/skills/1/",
        "/skills/benchmarks/{benchmarked}/",
        "/arenas/{benchmarked}/",
    ],
    "Chair": [
        "/",
        "/arenas/2/",
        "/arenas/new/debate/",
        "/arenas/2/seats/",
        "/arenas/1/rules/",
        "/arenas/new/adversarial_trial/",
        "/arenas/5/",
        "/arenas/5/do/set-action/",
        "/arenas/2/discussion/",
        "/arenas/new/grant_panel/",
        "/arenas/{grants}/",
        "/arenas/{grants}/items/",
        "/arenas/{grants}/items/1/",
        "/arenas/{grants}/assignments/",
        "/arenas/{grants}/letters/",
        "/arenas/{collaboration}/",
        "/arenas/new/challenge_prize/",
        "/agents/",
        "/rooms/",
        "/rooms/{meeting}/summary/",
        "/arenas/1/report/v1/",
        "/service/",
    ],
    "Expert": [
        "/",
        "/arenas/2/",
        "/arenas/1/record/",
        "/arenas/{delphi}/answer/ratings/",
        "/accounts/profile/",
        "/accounts/security/",
        "/arenas/{contest}/",
        "/arenas/{being_judged}/",
        "/arenas/{market}/",
        "/markets/{market}/trade/?probability=70",
        "/markets/calibration/",
        "/skills/gold/1/",
        "/skills/gold/new/",
    ],
    "Juror 1": ["/arenas/{being_benchmarked}/", "/arenas/{being_benchmarked}/attempts/"],
    "Spectator": [
        "/requests/",
        "/arenas/2/",
        "/arenas/1/evidence/",
        "/hypotheses/1/",
        "/hypotheses/3/",
        "/experiments/",
        "/stress-test/",
        "/experiments/3/",
        "/artifacts/2/",
        Identifier("pmid", "16541076").page,
        "/evidence/add/",
    ],
    "Synthesizer": ["/arenas/3/"],
    "Clerk": [
        "/admin/",
        "/admin/arenas/",
        "/admin/arenas/7/",
        "/admin/arenas/7/history/",
        "/admin/arenas/7/invite/",
        "/admin/arenas/7/do/pause/",
        "/admin/extend/?row=7-2-",
        "/admin/notices/",
        "/admin/offices/",
    ],
    "Conflict Officer": ["/admin/conflicts/", "/admin/arenas/7/", "/arenas/7/do/report/"],
    "Reviewer": ["/inbox/", "/accounts/notices/", "/accounts/interests/", "/arenas/7/do/disclose/"],
    "Senator": [
        "/senate/",
        "/arenas/9/",
        "/arenas/10/",
        "/arenas/11/",
        "/senate/proposals/4/",
        "/senate/proposals/4/hearing/",
        "/senate/proposals/new/?kind=appoint",
        "/senate/backlog/",
        "/senate/gates/",
        "/senate/treasury/",
        "/senate/journal/",
        "/wallet/",
    ],
    "Moderator": ["/senate/moderation/", "/senate/reports/1/"],
    "Administrator": [
        "/admin/offices/appoint/",
        "/people/",
        "/people/1/",
        "/people/groups/",
        "/mechanisms/",
        "/policies/",
        "/judges/",
        "/judges/appoint/",
        "/judges/incidents/1/",
        "/accounts/tokens/",
    ],
}


def numbers_in(data):
    found = "select id from process_arena where question like ? || '%' and status = ?"
    with closing(sqlite3.connect(data / "crux.sqlite3")) as database:
        return {name: database.execute(found, how).fetchone()[0] for name, how in ARENAS.items()}


def test_no_serious_barrier_and_no_sideways_scrolling(demo, demo_data, visit):
    page, numbers = with_axe(visit(demo.url)), numbers_in(demo_data)
    faults = []
    for role, paths in PAGES.items():
        if role:
            become(page, role)
        for path in (one.format(**numbers) for one in paths):
            if not page.goto(demo.url + path).ok and path != "/absent/":
                faults.append((role, path, "does not open"))
            faults += [(role, path, found) for found in barriers(page)]
    assert faults == [], "\n".join(map(str, faults))
