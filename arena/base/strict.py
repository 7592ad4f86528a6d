"""The base of everything that is read from a user's file."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, StringConstraints, ValidationError

from arena.base.refusals import Refusal

Key = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]*$", max_length=40)]
Label = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=120)]


class Strict(BaseModel):
    """Immutable, and a misspelt key is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True, validate_by_name=True)


def invalid(error: ValidationError) -> Refusal:
    """With a message by each faulty field."""
    fields = {}
    for detail in error.errors():
        reason = detail["msg"].removeprefix("Value error, ")
        fields[str(detail["loc"][0]) if detail["loc"] else ""] = f"{reason[0].upper()}{reason[1:]}."
    return Refusal("invalid", " ".join(fields.values()), fields)
