"""What to send to a route, so that a refusal is about who asks and not about what was sent."""

from django.core.files.uploadedfile import SimpleUploadedFile

from arena.config.api import api
from tests.journeys.site import PRIVATE_SOURCE, WHY

USUAL = {
    "reason": WHY,
    "text": WHY,
    "title": "A title",
    "details": WHY,
    "statement": WHY,
    "ground": "procedure",
    "question": "Sleep loss harms memory",
    "mechanism_kind": "debate",
    "identifier": "pmid:7654321",
    "ref": PRIVATE_SOURCE,
    "about": WHY,
    "audience": "members",
    "actor_ref": "user:test-synthesizer",
    "owner_ref": "user:test-chair",
    "due_on": "2040-01-01",
    "review_on": "2033-01-01",
    "until": "2031-04-01T00:00:00Z",
    "tokens": "1",
    "amount": "1",
    "limit": "1",
    "minutes": 5,
    "item": 1,
    "version": 1,
    "action": "warning",
    "people": "someone@site.example",
    "first": "2031-01-01",
    "last": "2031-03-03",
    "verdict": "verified",
    "deciding": "truth",
}
SPECIAL = {
    "arenas.create": {key: USUAL[key] for key in ("question", "mechanism_kind")},
    "evidence.add": {"identifier": USUAL["identifier"]},
    "artifacts.create": {"kind": "analysis", "audience": "members"},
    "new_artifact": {"kind": "analysis", "request_key": "a"},
    "new_hypothesis": {"statement": "Naps help", "request_key": "a"},
    "hypotheses.create": {"statement": "Naps help"},
    "experiments.report_with_file": {"finding": "positive", "summary": WHY},
    "interests": {"kind": "other"},
    "seats.disclose": {"conflict_disclosure": WHY},
    "points.reply": {"move": "question", "to": "T1", "text": WHY},
    "points.put": {"speaker": "T"},
    "literature.attach": {"ref": PRIVATE_SOURCE},
    "ask": {"kind": "question"},
    "seats.invite": {"role_ref": "role:juror"},
    "skills.register": {
        "files": {"SKILL.md": "---\nname: new\ndescription: New.\n---\nAgree."},
        "family": "Fact checker",
    },
}
# A turn's answer, as the open trial takes it.
EXHIBIT = {"title": "A title", "description": WHY}
SPECIAL |= {name: {"answer": EXHIBIT} for name in ("turns.submit", "turns.validate")}
PLAIN = {"integer": 1, "number": 1, "boolean": True, "array": [], "object": {}}


def form_for(route, known):
    return {**USUAL, **EXHIBIT, **known, "file": _file(), **SPECIAL.get(route.name, {})}


def query_for(route):
    asked = route.operation["parameters"]
    return {p["name"]: USUAL[p["name"]] for p in asked if p["in"] == "query" and p["required"]}


def body_for(route, known):
    """Only what the operation requires. A file is sent as a form."""
    content = route.operation.get("requestBody", {}).get("content", {})
    if "multipart/form-data" in content:
        return {"file": _file(), **SPECIAL.get(route.name, {})}
    least = _least(content["application/json"]["schema"], "", known) if content else {}
    return least | SPECIAL.get(route.name, {})


def _least(shape, name, known):
    if "$ref" in shape:
        shape = api.get_openapi_schema()["components"]["schemas"][shape["$ref"].rpartition("/")[2]]
    if options := shape.get("anyOf") or shape.get("allOf"):
        return _least(options[0], name, known)
    if "properties" in shape:
        needed = shape.get("required", [])
        return {key: _least(shape["properties"][key], key, known) for key in needed}
    if "enum" in shape:
        return shape["enum"][0]
    return (USUAL | known).get(name, PLAIN.get(shape.get("type"), "a"))


def _file():
    return SimpleUploadedFile("a.txt", b"pmid:7654321")
