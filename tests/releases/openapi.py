"""Finds where one description of the API would break a program written against another."""


def breaks(old, new):
    for path, verbs in old["paths"].items():
        for verb, was in verbs.items():
            now, name = new["paths"].get(path, {}).get(verb), was["operationId"]
            if now is None or now["operationId"] != name:
                yield f"{name} is gone"
                continue
            sides = (
                (_parameters(was), _parameters(now), True),
                (_body(was.get("requestBody")), _body(now.get("requestBody")), True),
                *(
                    (_body(reply), _body(now["responses"].get(status)), False)
                    for status, reply in was["responses"].items()
                ),
            )
            for before, after, is_sent in sides:
                yield from _Shapes(old, new, is_sent).differences(name, before, after)


def _parameters(operation):
    given = operation.get("parameters", [])
    return {
        "properties": {one["name"]: one["schema"] for one in given},
        "required": [one["name"] for one in given if one.get("required")],
    }


def _body(described):
    content = (described or {}).get("content", {})
    return {"properties": {kind: one.get("schema", {}) for kind, one in content.items()}}


class _Shapes:
    """What is sent may come to allow more. What is returned may come to hold more."""

    def __init__(self, old, new, is_sent):
        self.old, self.new, self.is_sent, self.met = old, new, is_sent, set()

    def differences(self, place, was, now):
        if "$ref" in was:
            if (was["$ref"], now.get("$ref")) in self.met:
                return
            self.met.add((was["$ref"], now.get("$ref")))
        before, after = _by_type(self.old, was), _by_type(self.new, now)
        lost = before.keys() - after.keys() if self.is_sent else after.keys() - before.keys()
        if lost:
            yield f"{place} changed its type"
        for kind in before.keys() & after.keys():
            yield from self._within(place, before[kind], after[kind])

    def _within(self, place, was, now):
        needed, needs = set(was.get("required", ())), set(now.get("required", ()))
        if self.is_sent:
            yield from (f"{place}.{name} is newly required" for name in sorted(needs - needed))
            if "enum" in now and not set(was.get("enum", [None])) <= set(now["enum"]):
                yield f"{place} has fewer choices"
        for name, shape in was.get("properties", {}).items():
            if name not in now.get("properties", {}):
                yield f"{place}.{name} is gone"
            else:
                yield from self.differences(f"{place}.{name}", shape, now["properties"][name])
        if "items" in was:
            yield from self.differences(f"{place}[]", was["items"], now.get("items", {}))


def _by_type(description, shape):
    if "$ref" in shape:
        name = shape["$ref"].rpartition("/")[2]
        return _by_type(description, description["components"]["schemas"][name])
    options = (_by_type(description, one) for one in shape.get("anyOf", ()))
    return {kind: one for found in options for kind, one in found.items()} or {
        shape.get("type"): shape
    }
