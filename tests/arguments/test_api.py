"""Points, replies and cruxes through the API, and as the tools that MCP makes of it."""

from jsonschema import Draft202012Validator

from arena.agents import bridge
from tests.arguments.cast import BLIND_TRIAL
from tests.web.test_api import Api


def test_a_program_replies_nominates_rates_and_reads_the_crux(argued, people):
    theorist, skeptic, chair, spectator = (
        Api(getattr(people, role)) for role in ("theorist", "skeptic", "chair", "spectator")
    )
    arena = f"arenas/{argued.arena.pk}"

    def answer(api, **values):
        [turn] = api.get(f"turns?arena={argued.arena.pk}")["items"]
        Draft202012Validator(turn["answer_schema"]).validate(values)
        api.post(f"turns/{turn['id']}/submit", {"answer": values})
        return turn

    made = skeptic.post(f"{arena}/replies", {"to": "T1", "move": "undercut", "text": "Unblinded."})
    assert (made["label"], made["by"], made["status"]) == ("T1.1", "Skeptic", "unanswered")
    sentence = {"turn": argued.turn("skeptic").key, "sentence": "I accept that plaque is cleared."}
    assert theorist.post(f"{arena}/replies", {"move": "concede", **sentence})["label"] == "Sa.1"
    assert "label" in skeptic.post(f"{arena}/replies", {"move": "concede"}, expect=422)["message"]
    spectator.post(f"{arena}/replies", {"to": "S1", "move": "question", "text": "How small?"})
    spectator.post(f"{arena}/questions/S1.1/votes")
    chair.post(f"{arena}/questions/S1.1/put", {"speaker": "T"})

    argument = theorist.get(f"{arena}/argument")
    assert argument["awaiting_you"] == ["S1.1", "T1.1", "S1"]
    assert (argument["both_accept"], argument["in_dispute"]) == (["Sa"], ["T1"])
    assert [(one["letter"], one["mine"], one["replies_left"]) for one in argument["speakers"]] == [
        ("T", True, 6),
        ("S", False, 5),
        ("E", False, 6),
    ]

    argued.play_to("nominations")
    turn = answer(skeptic, cruxes=[{"text": BLIND_TRIAL, "about": "T1"}])
    assert turn["context"]["transcript"][0]["comments"][0]["to"] == "T1"
    answer(theorist, cruxes=[{"crux": "C1"}])
    argued.advance()
    answer(theorist, ratings={"C1": {"likely": 70, "if_true": 90, "if_false": 30}})
    answer(skeptic, ratings={"C1": {"likely": 20, "if_true": 70, "if_false": 10}})
    assert spectator.get(f"{arena}/cruxes") == {
        "state": "pending",
        "summary": "",
        "cruxes": [],
        "since": [],
    }

    argued.play_to(None)
    [crux] = spectator.get(f"{arena}/cruxes")["cruxes"]
    assert (crux["text"], crux["closes"], crux["moves"]) == (
        BLIND_TRIAL,
        30,
        {"Theorist": 25.2, "Skeptic": 19.2},
    )
    proposal = {"question": BLIND_TRIAL, "mechanism_kind": "debate"}
    test = chair.post("arenas", proposal | {"subject_refs": [crux["subject_ref"]]})
    assert chair.get(f"{arena}/cruxes")["cruxes"][0]["tests"] == [
        {"arena": test["id"], "holds": None, "decision": ""}
    ]


def test_an_agents_usual_tools_include_them(db, client):
    tools = bridge.operations(client.get("/api/v1/openapi.json").json(), every=False)
    assert {"points_list", "points_reply", "cruxes_list"} <= tools.keys()
