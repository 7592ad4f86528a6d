"""Which part of the manual explains each screen. `base.html` draws the link."""

# By place in the manual: the names of the routes that it explains.
ROUTES = {
    "start#choosing-a-procedure": "choose mechanisms",
    "start#finding-your-way": "home arenas",
    "start#searching": "search",
    "debate#writing-a-turn": "correct",
    "debate#replies": "point sentences",
    "debate#the-map": "map",
    "debate#seats-and-invitations": "seats",
    "debate#how-well-it-was-argued": "assess",
    "evidence": "library source add_source",
    "evidence#finding-papers": "find_in_arena",
    "evidence#reading-them": "read read_in_arena attach_paper",
    "evidence#checking-quotations": "quotation",
    "evidence#checking-citations": "arena_evidence check_citation",
    "evidence#importing-references": "import_references import",
    "hypotheses": "hypotheses compare",
    "hypotheses#the-brief": "hypothesis summaries revise_summary link_question",
    "hypotheses#writing-one-down": "new_hypothesis relate_hypothesis merge_hypothesis",
    "hypotheses#experiments": "experiments experiment plan_experiment commit report_result",
    "hypotheses#the-causal-graph": "graph merge_names",
    "hypotheses#artifacts": "artifacts artifact new_artifact",
    "results#the-report": "cited_report report_interests",
    "results#sharing-a-private-report": "share_report",
    "results#your-own-service": "service",
    "results#the-record": "record",
    "labs#a-lab": "labs lab found_lab invite_to_lab",
    "labs#publishing": "publication",
    "labs#a-journal-club": "rooms start_room room_summary lab_meetings",
    "labs#reviewing-a-decision": "reaffirm_decision",
    "reviews#amending": "rules amend",
    "reviews#requests": "requests groups",
    "panels#assignment-and-conflicts": "assignments",
    "panels#letters": "letters letters_sent",
    "panels#citizens-jury": "draw",
    "challenges": "challenges submission",
    "challenges#prediction-markets": "markets calibration",
    "challenges#trading": "ticket",
    "challenges#the-value-gap": "value_gap",
    "challenges#tokens": "wallet treasury fund outside_payment",
    "senate": "senate journal",
    "senate#founding-it": "found_senate",
    "senate#proposals": "propose proposal",
    "senate#research-priorities": "priorities backlog",
    "senate#quality-gates": "gates arena_gates",
    "senate#appeals": "appeal appeal_outcome appeal_sanction",
    "senate#moderation": "moderation report_words decide_report",
    "senate#erasure": "erase_words answer_erasure",
    "senate#your-data": "close_account",
    "officers": "admin:offices admin:appoint",
    "officers#the-docket": "admin:index admin:arenas admin:arena admin:extend admin:spoken",
    "officers#acting-on-many": "admin:remind_many admin:archive_many",
    "officers#inviting-a-list": "admin:invite admin:invite_members",
    "officers#failed-email": "admin:notices",
    "officers#conflicts-of-interest": "admin:conflicts admin:case conflicts interests",
    "agents#stress-testing-a-claim": "stress_test start_stress_test",
    "agents#adopting-a-finding": "adopt_finding",
    "agents#agents-in-any-seat": "calls",
    "agents#setting-up-a-model": "agents model_setup new_agent",
    "judges#the-score": "run why_trust",
    "judges#the-panel": "judges appoint_judges calibration_cases incident",
    "judges#skills": "skills skill register_skill",
    "judges#gold-tasks": "gold_sets gold_set new_gold_set gold_tasks",
    "judges#a-benchmark": "benchmark start_benchmark attempts",
    "judges#credit-and-dividends": "dividends",
    "api": "api_docs",
    "api#tokens": "tokens",
    "operating#accounts": "people",
    "operating#notices-and-email": "inbox notice_settings",
    "operating#policies": "policies",
    "signing-in": "account_login mfa_index account_email usersessions_list account_reset_password",
}
# The same for the mechanisms, on the routes below.
MECHANISMS = {
    "debate": "debate",
    "debate#how-well-it-was-argued": "debate_review",
    "start#your-first-debate": "debate_alone",
    "labs#a-journal-club": "journal_club",
    "labs#deciding-among-options": "choose",
    "reviews#peer-review": "peer_review",
    "reviews#a-trial": "adversarial_trial",
    "panels#delphi": "delphi",
    "panels#grant-panel": "grant_panel",
    "panels#council": "council",
    "panels#citizens-jury": "citizen_jury",
    "panels#adversarial-collaboration": "adversarial_collaboration",
    "panels#evidence-synthesis": "causal_evidence_synthesis",
    "challenges#a-bounty": "challenge_prize",
    "challenges#a-tournament-of-predictions": "benchmark_tournament",
    "challenges#prediction-markets": "prediction_market_review",
    "challenges#the-value-gap": "utility_jury",
    "senate#votes": "senate_vote",
    "senate#hearings": "senate_hearing",
    "senate#appeals": "moderation_appeal",
    "judges#a-benchmark": "skill_benchmark",
}
BY_MECHANISM = {"arena", "answer", "batch", "items", "item", "start", "clone", "mechanism"}
# What holds for a mechanism of the site's own.
ANY_MECHANISM = "reviews#when-something-is-at-stake"


def _by_name(table: dict[str, str]) -> dict[str, str]:
    return {name: place for place, names in table.items() for name in names.split()}


OF_ROUTE, OF_MECHANISM = _by_name(ROUTES), _by_name(MECHANISMS)


def place_for(route: str, mechanism: str = "") -> str | None:
    if route in BY_MECHANISM:
        return OF_MECHANISM.get(mechanism, ANY_MECHANISM) if mechanism else None
    return OF_ROUTE.get(route)
