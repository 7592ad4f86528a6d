"""A stand-in model that plays any persona from the schema that it is sent."""

import json
import re

ANSWERS = {"probability": 35, "conviction": 40, "likely": 50, "if_true": 80, "if_false": 20}


def play(path, body):
    """It quotes the first passage on offer, concedes as the Theorist, and else rebuts."""
    messages = json.loads(body)["messages"]
    opening = next(one["content"] for one in messages if one["role"] == "user")
    schema = json.loads(opening.rpartition("The schema:\n")[2])
    [(kind, shape)] = schema["anyOf"][0]["properties"].items()
    seat = re.search(r"Your seat: (\w+)|$", opening)[1]
    return {kind: filled(shape, kind, seat)}


def filled(shape, name, seat):
    if "anyOf" in shape:
        return filled(shape["anyOf"][0], name, seat)
    if "enum" in shape:
        liked = ["rebut"] * (seat == "Skeptic") + ["conclude"]
        return next((one for one in liked if one in shape["enum"]), shape["enum"][0])
    if shape.get("type") == "object":
        wanted = shape.get("required") or list(shape["properties"])[:1]
        return {key: filled(shape["properties"][key], key, seat) for key in wanted}
    if shape.get("type") == "array":
        return [filled(shape["items"], name, seat)] if shape.get("maxItems", 1) else []
    if shape.get("type") in ("integer", "number"):
        is_doubted = (seat, name) == ("Skeptic", "likely")
        return 10 if is_doubted else ANSWERS.get(name, shape.get("maximum", 1))
    return f"The {seat} says so, in {name}."
