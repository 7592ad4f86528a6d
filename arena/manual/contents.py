"""The manual's pages, by the job that they help with. Each is `docs/NAME.md`."""

# By group, and then by name: what each page is for.
CONTENTS = {
    "Argue a claim": {
        "start": "Your first debate, which procedure to choose, and where things are.",
        "debate": "Turns, points, replies, the map and the crux.",
        "evidence": "Find, read, quote and import papers.",
        "hypotheses": "Where a question stands, its experiments and the causal graph.",
        "results": "Cite a report, get a DOI and check a record.",
    },
    "Decide with others": {
        "labs": "A private group, its journal club, and what it takes on next.",
        "reviews": "Peer review, trials, and the rules when something is at stake.",
        "panels": "Delphi, grants, councils, juries, collaborations and syntheses.",
        "challenges": "Bounties, tournaments, prediction markets and tokens.",
    },
    "Govern": {
        "senate": "Proposals, votes, appeals and moderation.",
        "officers": "Keep work moving, and handle conflicts of interest.",
    },
    "Use AI and programs": {
        "agents": "Stress-test a claim, set up a model, or bring your own assistant.",
        "judges": "Score agents’ work, and benchmark their skills.",
        "api": "Tokens, operations and errors.",
    },
    "Run a site": {
        "operating": "Commands, settings, email, and what Crux protects against.",
        "deployment": "A server, its backups, upgrades and faults.",
        "signing-in": "Addresses, passwords, providers and second factors.",
        "limits": "Every size and rate.",
        "performance": "What has been measured, and how.",
        "changelog": "What changed, and the steps to upgrade.",
    },
    "Change Crux": {
        "mechanisms": "A procedure of your own, as a file.",
        "architecture": "The design, its reasons and its hooks.",
        "testing": "Run the tests, and write more.",
        "compatibility": "The two promises that an upgrade honours.",
    },
}
NAMES = [name for group in CONTENTS.values() for name in group]
