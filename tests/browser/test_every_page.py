"""The demo's pages are accessible in light and dark, and fit a phone."""

import pytest

from arena.evidence.identifiers import Identifier
from tests.browser.chromium import barriers, with_axe
from tests.browser.steps import become

pytestmark = pytest.mark.slow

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
        "/hypotheses/",
        "/hypotheses/compare/?h=1&h=2",
        "/hypotheses/graph/",
        "/arenas/12/",
        "/artifacts/",
        "/evidence/",
        "/arenas/13/",
        "/arenas/15/",
        "/arenas/16/draw/",
        "/arenas/18/",
        "/challenges/",
        "/markets/",
        "/markets/value/",
        *(f"/arenas/{arena}/" for arena in (19, 22, 24, 25, 26)),
        "/arenas/26/runs/2/1/",
        "/skills/",
        "/skills/1/",
        "/skills/benchmarks/31/",
        "/arenas/31/",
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
        *(f"/arenas/14/{rest}" for rest in ("", "items/", "items/1/", "assignments/", "letters/")),
        "/arenas/17/",
        "/arenas/new/challenge_prize/",
        "/agents/",
    ],
    "Expert": [
        "/",
        "/arenas/2/",
        "/arenas/1/record/",
        "/arenas/13/answer/ratings/",
        "/accounts/profile/",
        "/accounts/security/",
        "/arenas/21/",
        "/arenas/27/",
        "/arenas/23/",
        "/markets/23/trade/?probability=70",
        "/markets/calibration/",
        "/skills/gold/1/",
        "/skills/gold/new/",
    ],
    "Juror 1": ["/arenas/32/", "/arenas/32/attempts/"],
    "Spectator": [
        "/requests/",
        "/arenas/2/",
        "/arenas/1/evidence/",
        "/hypotheses/1/",
        "/hypotheses/3/",
        "/experiments/",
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
        "/admin/extend/?deadline=7-2-",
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


def test_no_serious_barrier_and_no_sideways_scrolling(demo, visit):
    page = with_axe(visit(demo.url))
    faults = []
    for role, paths in PAGES.items():
        if role:
            become(page, role)
        for path in paths:
            if not page.goto(demo.url + path).ok and path != "/absent/":
                faults.append((role, path, "does not open"))
            faults += [(role, path, found) for found in barriers(page)]
    assert faults == []
