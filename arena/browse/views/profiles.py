"""What the engine adds to a person's profile."""

from django.http import HttpRequest
from django.template.loader import render_to_string

from arena.people.models import User
from arena.reading.outcome_status import reputation


def outcomes_panel(request: HttpRequest, person: User) -> str:
    return render_to_string(
        "browse/reputation.html", {"outcomes": reputation(request.user, person)}
    )
