import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from jsonschema import Draft202012Validator

from arena.people.actions import create_agent, issue_token, set_group
from arena.people.models import Reply, Token
from arena.people.queries import token_for
from arena.process.models import Arena, Conflict
from tests.cast import Debate, Review, Trial, cite, words
from tests.servers import ROOT

pytestmark = pytest.mark.postgres


class Api:
    def __init__(self, person, scopes=Token.Scope.values):
        owner = person.owner or person
        self.secret = issue_token(actor=owner, account=person, label="Test", scopes=scopes)
        self.client = Client(
            enforce_csrf_checks=True, headers={"Authorization": f"Bearer {self.secret}"}
        )

    def get(self, path, expect=200):
        response = self.client.get(f"/api/v1/{path}")
        assert response.status_code == expect, response.content
        return response.json()

    def post(self, path, body=None, expect=200, key=None, method="POST"):
        headers = {"Idempotency-Key": key} if key else {}
        response = self.client.generic(
            method, f"/api/v1/{path}", json.dumps(body or {}), "application/json", headers=headers
        )
        assert response.status_code == expect, response.content
        return response.json()


FIRST_DEBATE = "process_template:debate@v1"
TRIAL = {
    "question": "The assay's data were fabricated",
    "subject_refs": ["pmid:36449413"],
    "mechanism_kind": "adversarial_trial",
    "template_ref": "process_template:challenge_arena@v1",
    "mechanism_basis": ["jury trial", "peer review"],
    "role_assignments": [
        {"actor_ref": "user:test-theorist", "role_ref": "role:proponent"},
        {"actor_ref": "role:citation-review", "role_ref": "role:evidence-master"},
    ],
    "judges": [
        {"actor_ref": "user:test-skeptic", "role_ref": "role:judge", "conflict_disclosure": "none"},
        {
            "actor_ref": "user:test-expert",
            "role_ref": "role:juror",
            "conflict_disclosure": "A rival.",
        },
    ],
    "rubrics": [
        {"name": "evidence_quality", "weight": 0.65, "scale": "0-5"},
        {"name": "risk", "weight": 0.35, "scale": "1-10"},
    ],
    "rounds": [
        {"name": "opening", "duration_hours": 24, "required_outputs": ["statement", "Main claim"]}
    ],
    "stakes": {"payout_tokens": 250, "reputation": True, "requires_senate": True},
    "appeal_policy": {"window_hours": 48, "route": "senate"},
}


def test_the_example_in_the_docs_is_accepted(people):
    example = (ROOT / "docs/api.md").read_text().split("```json")[1].split("```")[0]
    assert len(Api(people.chair).post("arenas", json.loads(example))["links"]) == 1


def test_the_named_operations_are_described(db, client):
    paths = client.get("/api/v1/openapi.json").json()["paths"]
    described = {operation["operationId"] for path in paths.values() for operation in path.values()}
    assert described >= {
        *("arenas.create", "turns.list", "turns.submit", "comments.create", "signals.create"),
        *("signals.stats", "reviews.invite", "reviews.submit", "reviews.revise", "reviews.decline"),
        "reviews.editorial_decision",
    }
    page = words(client.get("/api/v1/docs"))
    assert all(name in page for name in described) and "judges[].conflict_disclosure" in page


def test_the_first_version_of_the_debate_can_still_be_asked_for(people, clock):
    proposal = {"question": "Plaque removal slows decline", "template_ref": FIRST_DEBATE}
    assert Api(people.chair).post("arenas", proposal)["template_ref"] == FIRST_DEBATE
    assert "theorist.weakest_point" in Arena.objects.get().procedure.places


def test_create_takes_every_key_of_a_proposal(people, clock):
    made = Api(people.chair).post("arenas", TRIAL)
    terms = Arena.objects.get().terms
    assert made["template_ref"] == "process_template:adversarial_trial@v2"
    assert (terms.subjects, terms.basis) == (("pmid:36449413",), "jury trial; peer review")
    assert [(d.label, d.weight, d.scale) for d in terms.procedure.rubric] == [
        ("Evidence quality", 65, "0 to 5"),
        ("Risk", 35, "1 to 10"),
    ]
    openings = terms.procedure.phases[0]
    assert (openings.minutes, [f.label for f in openings.fields if f.required]) == (
        1440,
        ["Opening statement", "Main claim"],
    )
    assert (terms.stakes.payout_tokens, terms.is_high_stakes, terms.appeal_hours) == (250, True, 48)
    assert [(s["role"], s["holder"]) for s in made["seats"][1:]] == [
        ("proponent", "Test Theorist"),
        ("opponent", "Open seat"),
        ("evidence_master", "One of @citations"),
        ("juror", "Test Skeptic"),
        ("juror", "Test Expert"),
        ("juror", "Open seat"),
    ]
    assert list(Conflict.objects.values_list("person__name", "state", "details")) == [
        ("Test Expert", "disclosed", "A rival.")
    ]
    assert {concern["code"] for concern in made["readiness"]} == {"seats", "conflict"}


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"question": " "}, "question"),
        ({"questoin": "x"}, "questoin"),
        ({"mechanism_kind": "duel"}, "mechanism_kind"),
        ({"template_ref": "process_template:peer_review@v1"}, "template_ref"),
        ({"template_ref": "process_template:adversarial_trial@v9"}, "template_ref"),
        ({"judges": [{"actor_ref": "user:nobody"}]}, "judges.0.actor_ref"),
        ({"judges": [{"actor_ref": "user:test-theorist"}]}, "judges.0"),
        (
            {"role_assignments": [{"actor_ref": "open", "role_ref": "role:king"}]},
            "role_assignments.0.role_ref",
        ),
        ({"rubrics": [{"name": "a", "weight": 1, "scale": "high"}]}, "rubrics.0.scale"),
        ({"rubrics": [{"name": "a", "weight": -1}]}, "rubrics.0.weight"),
        ({"rubrics": [{"name": "a", "weight": 1}] * 2}, "rubrics"),
        ({"rounds": [{"name": "lunch"}]}, "rounds.0.name"),
        ({"stakes": {"payout_tokens": "many"}}, "stakes.payout_tokens"),
    ],
)
def test_an_error_names_the_field(people, change, field):
    assert list(Api(people.chair).post("arenas", TRIAL | change, expect=422)["fields"]) == [field]
    assert not Arena.objects.exists()


def test_tokens_are_hashed_scoped_and_revocable(people, debate, signed_in, client):
    reader = Api(people.chair, ["read"])
    assert reader.secret not in str(list(Token.objects.values()))
    assert reader.get("me")["ref"] == "user:test-chair"
    assert reader.post("arenas", TRIAL, expect=403)["code"] == "scope"
    assert (
        Api(people.chair).post("policies/dispute", {"values": {}}, 403, method="PUT")["code"]
        == "not-administrator"
    )
    token = Token.objects.first().pk
    assert (
        signed_in(people.skeptic).post("/accounts/tokens/revoke/", {"token": token}).status_code
        == 404
    )
    signed_in(people.chair).post("/accounts/tokens/revoke/", {"token": token})
    assert "revoked" in reader.get("me", expect=401)["message"]
    assert signed_in(people.chair).get(f"/api/v1/arenas/{debate.arena.pk}").status_code == 404
    assert client.post("/api/v1/arenas", TRIAL, "application/json").status_code == 401


def test_an_agent_is_made_on_a_page_and_marked_wherever_it_is_named(people, clock, signed_in):
    owner = signed_in(people.spectator)
    owner.post("/accounts/tokens/", {"make": "agent", "name": "Test Bot"})
    agent = people.spectator.agents.get()
    form = {"make": "token", "label": "x", "account": agent.pk, "scopes": ["read"]}
    assert b'value="crux_' in owner.post("/accounts/tokens/", form).content
    assert b"already has this name" in owner.post("/accounts/tokens/", form).content
    assert agent.tokens.count() == 1
    assert b'value="crux_' not in signed_in(people.chair).post("/accounts/tokens/", form).content
    debate = Debate(people, seats={"theorist": agent}).play_to("skeptic")
    client = signed_in(people.chair)
    for path in (
        "/people/",
        agent.get_absolute_url(),
        *map(debate.url, ("", "record/", "seats/", "export.md", "export.json")),
    ):
        page = words(client.get(path))
        assert page.count("Test Bot") == page.count("Test Bot (AI)") > 0, path
    assert "Responsible owner Test Spectator" in words(client.get(agent.get_absolute_url()))


def test_an_agents_token_stops_with_its_owners_account(people):
    agent = create_agent(actor=people.spectator, name="Test Bot")
    secret = issue_token(actor=people.spectator, account=agent, label="Test", scopes=["read"])
    assert token_for(secret).account == agent

    people.spectator.is_active = False
    people.spectator.save()

    assert token_for(secret) is None


def test_a_turn_has_instructions_context_and_a_schema_and_can_be_validated(people, clock):
    agent = create_agent(actor=people.spectator, name="Test Bot")
    debate, api = Debate(people, seats={"synthesizer": agent}).play_to("synthesizer"), Api(agent)
    [turn] = api.get("turns")["items"]
    assert "Weigh the frozen evidence" in turn["instructions"]
    assert [c["role"] for c in turn["context"]["transcript"]] == ["theorist", "skeptic", "expert"]
    answer = {"argument": "So.", "citations": [cite()], "probability": 60, "next_action": "archive"}
    answer["scores"] = debate.scores("unable", *[0.5] * 9)
    schema = Draft202012Validator(turn["answer_schema"])
    bad = answer | {"citations": [cite("pmid:5")], "probability": 101}
    assert schema.is_valid(answer) and len(list(schema.iter_errors(bad))) == 2
    before = debate.kinds()
    assert api.post(f"turns/{turn['id']}/validate", {"answer": answer})["valid"]
    assert set(api.post(f"turns/{turn['id']}/validate", {"answer": bad})["fields"]) == {
        "citations",
        "probability",
    }
    assert debate.kinds() == before


def test_an_idempotency_key_repeats_the_reply_but_never_stores_a_link(people, clock):
    api, body = Api(people.chair), TRIAL | {"judges": [{"actor_ref": "link"}]}
    first, again = (api.post("arenas", body, key="k") for _ in "ab")
    assert len(first["links"]) == 1 and again == first | {"links": []}
    assert Arena.objects.count() == 1 and "/join/" not in str(Reply.objects.get().body)
    assert api.post("arenas", TRIAL, key="k", expect=409)["code"] == "key-reused"


def test_events_are_followed_from_a_cursor_and_lists_are_paged(debate, people):
    api, path = Api(people.spectator), f"arenas/{debate.arena.pk}/events"
    first = api.get(f"{path}?limit=2")
    rest = api.get(f"{path}?cursor={first['cursor']}")
    assert first["more"] and first["items"] + rest["items"] == api.get(path)["items"]
    debate.convince(people.expert, 5)
    assert api.get(f"{path}?cursor={rest['cursor']}") == {
        "items": [],
        "cursor": rest["cursor"],
        "more": False,
    }
    debate.advance()
    assert [e["kind"] for e in api.get(f"{path}?cursor={rest['cursor']}")["items"]] == [
        "phase-closed",
        "phase-opened",
    ]
    assert list(api.get(f"{path}?cursor=x", expect=422)["fields"]) == ["cursor"]
    page = api.get("people?limit=3&offset=6")
    assert (page["count"], len(page["items"])) == (8, 2)


def test_a_review_runs_on_its_own_verbs(people, clock):
    review = Review(people, seats={"reviewer": [people.skeptic]}, opened=False)
    at = f"arenas/{review.arena.pk}"
    editor, author = Api(people.chair), Api(people.theorist)
    editor.post(f"{at}/reviews/invite", {"actor_ref": "user:test-outsider"})
    Api(people.outsider).post(f"{at}/reviews/decline")
    editor.post(f"{at}/reviews/invite", {"actor_ref": "user:test-expert"})
    reviewers = [Api(people.skeptic), Api(people.expert)]
    [seat] = [seat["id"] for seat in reviewers[1].get(at)["seats"] if seat["mine"]]
    assert list(reviewers[1].post(f"{at}/seats/{seat}/accept", expect=422)["fields"]) == [
        "conflict_disclosure"
    ]
    reviewers[1].post(f"{at}/seats/{seat}/accept", {"conflict_disclosure": "none", "version": 1})
    editor.post(f"{at}/open")

    file = author.client.post(
        f"/api/v1/{at}/files", {"file": SimpleUploadedFile("a.txt", b"Text")}
    ).json()
    made = author.post(
        f"{at}/reviews/revise", {"answer": {"abstract": "A.", "manuscript": file["digest"]}}
    )
    fetched = reviewers[0].client.get(
        f"/api/v1/{at}/files/{made['contributions'][0]['id']}/manuscript"
    )
    assert b"".join(fetched.streaming_content) == b"Text"
    card = {
        "answer": {
            "review": "Good.",
            "scores": review.scores(4),
            "recommendation": "accept",
            "confidence": 3,
        }
    }
    assert reviewers[0].post(f"{at}/reviews/revise", card, expect=409)["code"] == "out-of-turn"
    for reviewer in reviewers:
        reviewer.post(f"{at}/reviews/submit", card)
    for _ in ("release", "rebuttal"):
        editor.post(f"{at}/advance", {"stage": editor.get(at)["stage"]["number"]})
    for reviewer in reviewers:
        reviewer.post(f"{at}/reviews/revise", card)
    editor.post(
        f"{at}/reviews/decision", {"answer": {"decision": "accept", "rationale": "Agreed."}}
    )
    outcome = author.get(at)["outcome"]
    assert (outcome["decision"], outcome["state"]) == ("Accept", "provisional")


def test_the_other_verbs_call_the_same_actions(people, clock):
    set_group(actor=people.administrator, handle="citations", purpose="", members=[people.outsider])
    admin, chair, watcher = Api(people.administrator), Api(people.chair), Api(people.outsider)
    admin.post("policies/dispute", {"values": {"spread_limit": 10}}, method="PUT")
    trial = Trial(people)
    at = f"arenas/{trial.arena.pk}"
    chair.post(
        f"{at}/amendment", {"version": 1, "reason": "Scope.", "question": "A narrower matter"}
    )
    Api(people.theorist).post(f"{at}/amendment/accept", {"version": 2})
    chair.post(f"{at}/amendment/drop", {"reason": "No."})
    assert [v["state"] for v in watcher.get(f"{at}/versions")["items"]] == ["dropped", "in force"]
    for verb, body in (
        ("pause", {"reason": "Lunch."}),
        ("resume", {}),
        ("add-time", {"stage": 1, "minutes": 5}),
    ):
        chair.post(f"{at}/{verb}", body)
    chair.post(f"{at}/rulings", {"text": "Be brief."})
    watcher.post(f"{at}/comments", {"kind": "critique", "text": "Weak."})
    assert [c["kind"] for c in watcher.get(f"{at}/comments")["items"]] == ["ruling", "critique"]
    watcher.post(f"{at}/signals", {"favours": True})
    assert watcher.get(f"{at}/signals")["items"][0]["favour"] == 1
    assert Api(trial.jurors[0]).get(f"{at}/signals")["items"][0]["favour"] is None
    said = trial.answer(people.theorist, "openings", statement="@citations check this")
    Api(people.theorist).post(f"{at}/corrections/{said.key}", {"text": "And that."})
    [asked] = watcher.get("requests")["items"]
    watcher.post(f"requests/{asked['key']}/answer", {"text": "Checked."})
    chair.post(f"{at}/skip", {"stage": 1, "seat": trial.seat("opponent").key})
    assert [c["text"] for c in watcher.get(f"{at}/transcript")["items"][0]["comments"]] == [
        "And that.",
        "Checked.",
    ]
    Api(people.theorist).post(f"turns/{trial.arena.pk}.2/finish")

    for hold in chair.get(f"arenas/{trial.decide(5, 3, 1).arena.pk}")["outcome"]["holds"]:
        chair.post(f"{at}/holds/{hold['id']}/resolve", {"reason": "Talked."})
    task = {"title": "Write up", "owner_ref": "user:test-outsider", "due_on": "2031-04-01"}
    [action] = chair.post(f"{at}/actions", task)["outcome"]["actions"]
    watcher.post(f"{at}/actions/{action['id']}/complete")
    clock.forward(hours=72)
    chair.post(f"{at}/archive")
    assert [
        found["id"] for found in watcher.get("arenas?status=archived&outcome=proven")["items"]
    ] == [trial.arena.pk]
    assert watcher.get(f"{at}/export")["decision"] == "Proven: all 2"
    assert chair.post("arenas", {"clone_of": trial.arena.pk})["terms"] == trial.arena.rules
    assert watcher.get("mechanisms/recommended?deciding=a+paper")["slug"] == "peer_review"


def test_a_wrong_method_is_an_error_like_any_other(db, client):
    reply = client.delete("/api/v1/me")

    assert (reply.status_code, reply["Allow"]) == (405, "GET")
    assert reply.json() == {
        "code": "wrong-method",
        "message": "This address takes GET.",
        "fields": {},
    }
