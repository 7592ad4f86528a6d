"""Text that a browser saves as a file."""

from django.http import HttpResponse
from django.utils.http import content_disposition_header


def as_download(content: str, kind: str, name: str) -> HttpResponse:
    mark = "\ufeff" if kind == "text/csv" else ""  # Excel needs it.
    response = HttpResponse(mark + content, content_type=f"{kind}; charset=utf-8")
    response["Content-Disposition"] = content_disposition_header(True, name) or ""
    return response
