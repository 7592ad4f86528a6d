"""The personal regions of the arena page: prompts, forms and the chair's controls."""

from typing import Any

from django.http import HttpRequest
from django.template.loader import render_to_string

from arena.process.access import Access
from arena.process.forms.answer import AnswerForm
from arena.process.forms.occupants import member_choices
from arena.process.models import Draft
from arena.process.queries.desk import Task, desk, own_drafts
from arena.process.views.blocks import Regions, Rendered, fingerprint

TIME_TO_ADD = [5, 15, 60, 6 * 60, 24 * 60, 3 * 24 * 60]


def desk_regions(request: HttpRequest, access: Access) -> Regions:
    if access.person is None:
        return {}
    own, drafts = desk(access), own_drafts(access)

    def block(name: str, value: Any, **context: Any) -> list[Rendered]:
        context = {"it": value, "arena": access.arena, **context}
        html = render_to_string(f"arena/{name}.html", context, request)
        return [Rendered(f"{name}-block", fingerprint(value), html)]

    shown = {task.phase for task in own.tasks}
    unsent = [
        (phase.key, phase.label)
        for phase in access.procedure.phases
        if phase.takes_writing and phase.key in drafts.keys() - shown
    ]
    regions = {
        "prompts": block("prompts", (own.tasks, own.offers, own.skip_request), desk=own),
        "tasks": [task_block(request, access, task, drafts.get(task.phase)) for task in own.tasks],
        "unsent": block("unsent", unsent) if unsent else [],
        "chair": [],
    }
    if own.chair:
        members = member_choices(access.person)
        regions["chair"] = block("chair", own.chair, members=members, lengths=TIME_TO_ADD)
    return regions


def task_block(
    request: HttpRequest,
    access: Access,
    task: Task,
    draft: Draft | None,
    form: AnswerForm | None = None,
) -> Rendered:
    phase = access.procedure.phase(task.phase)
    form = form or AnswerForm(access, phase, draft.form if draft else {})
    context = {"arena": access.arena, "task": task, "form": form, "draft": draft}
    html = render_to_string("answer/form.html", context, request)
    return Rendered(f"task-{task.phase}", fingerprint((task, form.context)), html, keep=True)
