"""A result's data, as a file."""

from django.http import FileResponse

from arena.base.refusals import Refusal, or_not_found
from arena.base.storage import uploads
from arena.experiments.queries import ExperimentView


def data_of(experiment: ExperimentView, result: int) -> FileResponse:
    """Always a download, so that an HTML or SVG file never runs."""
    found = or_not_found(
        next((r for n, r in enumerate(experiment.results, 1) if n == result and r.digest), None)
    )
    if not uploads.exists(found.path):
        raise Refusal("file-lost", "This file is missing from the server. Tell its operator.")
    return FileResponse(
        uploads.open(found.path),
        as_attachment=True,
        filename=found.file_name,
        content_type="application/octet-stream",
    )
