"""The personal regions of the arena page: prompts, forms and the presiding officer's controls."""

from collections.abc import Callable
from typing import Any

from django.http import HttpRequest
from django.template.loader import render_to_string

from arena.base.addresses import absolute
from arena.base.hooks import Hook
from arena.process.access import Access
from arena.process.models import Draft
from arena.process.queries.editions import earlier_drafts
from arena.reading.outcome_status import issue_address, outcome_status, preparations, signals
from arena.spec.fields.citations import Citations
from arena.web.forms.answer import AnswerForm, Input
from arena.web.forms.occupants import occupant_choices
from arena.web.queries.viewer_tasks import ViewerTask, ViewerTasks, own_drafts
from arena.web.views.blocks import Block, Regions, RenderedBlock, fingerprint

TIME_TO_ADD = [5, 15, 60, 6 * 60, 24 * 60, 3 * 24 * 60]


# Upper packages add what they have to say about an arena.
ARENA_PANELS = Hook[Callable[[HttpRequest, Access], list[RenderedBlock]]]()
# And forms of their own, which stand under the boards.
ARENA_FORMS = Hook[Callable[[HttpRequest, Access], list[RenderedBlock]]]()
# And regions of their own, each of which has its place in the page’s template.
VIEWER_REGIONS = Hook[Callable[[HttpRequest, Access], Regions]]()
# And tools inside the form of a turn, each as HTML, for the phase of that key.
EDITOR_TOOLS = Hook[Callable[[Access, str], str]]()


def viewer_regions(request: HttpRequest, access: Access, own: ViewerTasks) -> Regions:
    def block(name: str, value: Any, **context: Any) -> list[RenderedBlock]:
        if not value:
            return []
        context = {"it": value, "arena": access.arena, **context}
        html = render_to_string(f"web/{name}.html", context, request)
        return [RenderedBlock(f"{name}-block", fingerprint(value), html)]

    drafts = own_drafts(access)

    def shown_task(task: ViewerTask) -> RenderedBlock:
        """A form over many items has a page of its own."""
        phase = access.procedure.phase(task.phase)
        if not phase.is_itemised:
            return task_block(request, access, task, drafts.get(task.phase))
        context = {
            "arena": access.arena,
            "task": task,
            "phase": phase,
            "begun": task.phase in drafts,
        }
        html = render_to_string("web/answer/queue.html", context, request)
        return RenderedBlock(f"task-{task.phase}", fingerprint(html), html)

    shown = {task.phase for task in own.tasks}
    unsent = [
        (phase.key, phase.label)
        for phase in access.procedure.phases
        if phase.takes_writing and not (phase.starts_from or phase.is_itemised)
        if phase.key in drafts.keys() - shown
    ]
    after = outcome_status(access)
    here = absolute(request, access.arena.get_absolute_url()) if after else ""
    issues = {a.key: issue_address(a, access, here) for a in after.actions} if after else {}
    may_signal, standing = access.comments.why_not_signal() is None, signals(access)
    worth_showing = may_signal or any(item.favour or item.against for item in standing)
    # Listing every member is slow, so the page is asked for again when that control is opened.
    swapping = own.chair and "swap" in request.GET
    occupants = occupant_choices(access.person) if swapping and access.person else []
    endings = {
        "void": access.lifecycle.why_not_void(),
        "archive": access.lifecycle.why_not_archive(),
        "disclose": access.conflicts.why_not_disclose(),
    }
    may = [name for name, refusal in endings.items() if refusal is None]
    ending = Block("endings-block", "web/endings.html", (access.arena.pk, may))
    added = (regions_of(request, access) for regions_of in VIEWER_REGIONS)
    return {
        **{name: blocks for regions in added for name, blocks in regions.items()},
        "prompts": block("prompts", own),
        "joint": [*block("earlier_drafts", earlier_drafts(access)), *block("joint", own.joint)],
        "step": block("step", own.step),
        "tasks": [shown_task(task) for task in own.tasks],
        "unsent": block("unsent", unsent),
        "chair": block("chair", own.chair, occupants=occupants, lengths=TIME_TO_ADD),
        "aftermath": [
            *block("preparations", preparations(access)),
            *block("outcome_status", after, issues=issues),
        ],
        "panels": [block for panel in ARENA_PANELS for block in panel(request, access)],
        "tools": [block for tool in ARENA_FORMS for block in tool(request, access)],
        "signals": block("signals", worth_showing and (standing, may_signal)),
        "endings": [ending.rendered()] if may else [],
    }


def task_block(
    request: HttpRequest,
    access: Access,
    task: ViewerTask,
    draft: Draft | None,
    form: AnswerForm | None = None,
    warned: bool = False,
) -> RenderedBlock:
    phase = access.procedure.phase(task.phase)
    form = form or AnswerForm(access, phase, draft.form if draft else {})
    context = {"arena": access.arena, "task": task, "form": form, "draft": draft, "warned": warned}
    tools = [tool(access, task.phase) for tool in EDITOR_TOOLS]
    html = render_to_string("web/answer/form.html", {**context, "tools": tools}, request)
    # A form with other inputs is another form. Its draft carries over what was typed.
    shape = fingerprint(
        (
            form.items,
            form.context.rubric,
            form.context.closed,
            phase.fields,
            form.data.get("edition"),
        )
    )
    revision = f"{shape}-{fingerprint((task, form.context))}"
    return RenderedBlock(f"task-{task.phase}", revision, html, keep=True)


def input_regions(form: AnswerForm) -> Regions:
    """The parts of a form that follow from what was typed or attached."""

    def row(
        part: Input, name: str, revision: object, template: str, **context: Any
    ) -> RenderedBlock:
        html = render_to_string(
            f"fields/{template}.html", {"input": part, "arena": form.access.arena, **context}
        )
        return RenderedBlock(f"{part.id}-{name}", str(revision), html)

    hints = render_to_string("web/answer/hints.html", {"form": form})
    regions = {
        f"hints-{form.phase.key}": [
            RenderedBlock(f"hinted-{form.phase.key}", fingerprint(hints), hints)
        ]
    }
    for part in [] if form.phase.is_packed else form.inputs:
        if isinstance(part.field, Citations):
            rows = part.widget.rows
            regions[f"{part.id}-rows"] = [
                row(part, cited.name, cited.revision, "citation_row", row=cited) for cited in rows
            ]
            for cited in rows:
                html = render_to_string("fields/citation_checks.html", {"row": cited})
                name = f"{part.id}-{cited.name}"
                regions[f"{name}-checks"] = [
                    RenderedBlock(f"{name}-checked", fingerprint(html), html)
                ]
        elif shown := part.preview:
            regions[f"{part.id}-preview"] = [
                row(part, "shown", fingerprint(shown.html), "argument_preview")
            ]
            regions[f"{part.id}-problems"] = [
                row(part, "problem", fingerprint(shown.problem), "argument_problem")
            ]
        elif part.field.takes_file:
            file = part.widget
            regions[f"{part.id}-rows"] = [row(part, file.digest, "", "file_row")] if file else []
    return regions
