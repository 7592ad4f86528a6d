"""What a browser saves as a file."""

from django.http import HttpResponse
from django.utils.http import content_disposition_header


def as_download(content: str | bytes, kind: str, name: str) -> HttpResponse:
    if isinstance(content, str):
        mark = "\ufeff" if kind == "text/csv" else ""  # Excel needs it.
        content, kind = mark + content, f"{kind}; charset=utf-8"
    response = HttpResponse(content, content_type=kind)
    response["Content-Disposition"] = content_disposition_header(True, name) or ""
    return response
