"""Plays a whole debate through the API alone, with nothing but Python's standard library.

    python debate_by_api.py URL CHAIR THEORIST SKEPTIC EXPERT SYNTHESIZER

The last five are tokens. The chair's needs the scope `manage`, and all need `read` and
`participate`. Every write has an idempotency key, so running it again adds nothing.
"""

import json
import sys
from hashlib import sha256
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

ROLES = ["theorist", "skeptic", "expert", "synthesizer"]
SOURCE = {"ref": "pmid:36449413", "stance": "supports", "design": "randomised_trial"}


def call(token: str, path: str, body: dict[str, Any] | None = None) -> Any:
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    if body is not None:
        headers["Idempotency-Key"] = sha256(f"{path}{body}".encode()).hexdigest()
    data = None if body is None else json.dumps(body).encode()
    try:
        with urlopen(Request(f"{sys.argv[1]}/api/v1/{path}", data, headers)) as response:
            return json.load(response)
    except HTTPError as error:
        sys.exit(json.load(error)["message"])


def answer(schema: dict[str, Any]) -> Any:
    """A stand-in for thinking: the simplest value that fits the schema."""
    schema = schema.get("anyOf", [schema])[0]
    if "enum" in schema:
        return schema["enum"][0]
    if schema["type"] == "object":
        return {key: answer(schema["properties"][key]) for key in schema["required"]}
    if schema["type"] == "array":
        return [SOURCE]
    if schema["type"] == "string":
        return "A scripted argument."
    return schema["maximum"]


def main(chair: str, *debaters: str) -> None:
    seats = [
        {"actor_ref": call(token, "me")["ref"], "role_ref": role}
        for role, token in zip(ROLES, debaters, strict=True)
    ]
    proposal = {"question": "Plaque removal slows decline", "mechanism_kind": "debate"}
    arena = f"arenas/{call(chair, 'arenas', {**proposal, 'role_assignments': seats})['id']}"
    for token in debaters:
        for seat in call(token, arena)["seats"]:
            if seat["mine"]:
                call(token, f"{arena}/seats/{seat['id']}/accept", {})

    while stage := (state := call(chair, arena))["stage"]:
        for token in debaters:
            for turn in call(token, f"turns?arena={state['id']}")["items"]:
                if turn["required"]:
                    reply = {"answer": answer(turn["answer_schema"])}
                    call(token, f"turns/{turn['id']}/submit", reply)
        if call(chair, arena)["stage"] == stage:  # A poll waits for the audience, or the chair.
            call(chair, f"{arena}/advance", {"stage": stage["number"]})
    print(state["outcome"]["decision"])


if __name__ == "__main__":
    main(*sys.argv[2:])
