from django.urls import include, path

from governance.views import (
    accounts,
    appeals,
    ballots,
    gates,
    knowledge,
    moderation,
    priorities,
    proposals,
    senate,
    treasury,
)

in_the_senate = [
    path("", senate.index, name="senate"),
    path("found/", senate.found, name="found_senate"),
    path("resign/", senate.resign, name="resign"),
    path("journal/", senate.journal, name="journal"),
    path("proposals/new/", proposals.new, name="propose"),
    path("proposals/<int:proposal>/", proposals.page, name="proposal"),
    path("proposals/<int:proposal>/<slug:verb>/", proposals.act, name="proposal_act"),
    path("proposals/<int:proposal>/papers/<str:paper>", proposals.paper, name="paper"),
    path("appeals/<int:appeal>/", appeals.page, name="appeal"),
    path("appeals/<int:appeal>/<slug:verb>/", appeals.act, name="appeal_act"),
    path("sanctions/<int:sanction>/appeal/", appeals.against_sanction, name="appeal_sanction"),
    path("sanctions/<int:sanction>/lift/", moderation.lift, name="lift_sanction"),
    path("moderation/", moderation.queue, name="moderation"),
    path("reports/<int:report>/", moderation.decide, name="decide_report"),
    path("erasures/<int:erasure>/", moderation.answer_erasure, name="answer_erasure"),
    path("priorities/", priorities.listing, name="priorities"),
    path("priorities/<int:priority>/bounty/", priorities.bounty, name="priority_bounty"),
    path("priorities/<int:priority>/close/", priorities.close, name="close_priority"),
    path("backlog/", knowledge.listing, name="backlog"),
    path("backlog/<int:arena>/", knowledge.sponsor, name="sponsor_backlog"),
    path("gates/", gates.listing, name="gates"),
    path("treasury/", treasury.page, name="treasury"),
    path("treasury/fund/", treasury.fund, name="fund"),
    path("treasury/outside/", treasury.outside, name="outside_payment"),
    path("payouts/<int:payout>/<slug:verb>/", treasury.act, name="payout_act"),
]

in_an_arena = [
    path("ballot/", ballots.cast, name="cast"),
    path("appeal/", appeals.against_outcome, name="appeal_outcome"),
    path("ask-the-senate/", appeals.ask_again, name="ask_again"),
    path("gates/", gates.of_an_arena, name="arena_gates"),
    path("dispute/<slug:verb>/", moderation.refer_dispute, name="refer_dispute"),
    path("said/<slug:contribution>/report/", moderation.report, name="report_words"),
    path("said/<slug:contribution>/erase/", moderation.erase, name="erase_words"),
]

urlpatterns = [
    path("senate/", include(in_the_senate)),
    path("arenas/<int:arena>/", include(in_an_arena)),
    path("wallet/", treasury.wallet, name="wallet"),
    path("accounts/data/", accounts.download, name="personal_data"),
    path("accounts/close/", accounts.close, name="close_account"),
]
