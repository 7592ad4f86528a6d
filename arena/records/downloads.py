"""What leaves an arena as a file. Pages and the API send the same."""

from django.contrib.auth.models import AnonymousUser
from django.http import FileResponse, HttpResponse

from arena.base.downloads import as_download
from arena.base.refusals import NotFound
from arena.evidence import figures, files
from arena.evidence.references.writing import as_bibtex, as_ris
from arena.evidence.works import Publication
from arena.process.access import Access
from arena.process.queries.answers import visible_version
from arena.reading import overview
from arena.reading.reports import as_markdown, long_table, scores_table
from arena.reading.uploads import sees_figure, served
from arena.records.exporting import export_of


def exported(access: Access, form: str) -> HttpResponse:
    match form:
        case "json":
            record = export_of(access.arena.pk, access.person or AnonymousUser())
            content, kind = record.as_text(), "application/json"
        case "md":
            content, kind = as_markdown(access), "text/markdown"
        case "csv":
            content, kind = scores_table(access), "text/csv"
        case "long.csv":
            content, kind = long_table(access), "text/csv"
        case "bib":
            content, kind = as_bibtex(_works(access)), "application/x-bibtex"
        case "ris":
            content, kind = as_ris(_works(access)), "application/x-research-info-systems"
        case _:
            raise NotFound
    return as_download(content, kind, f"arena-{access.arena.pk}.{form}")


def _works(access: Access) -> list[Publication]:
    return [source.citation.work for source in overview.evidence(access)]


def attached_file(access: Access, contribution: str, field: str) -> FileResponse:
    """Always a download, so that an HTML or SVG file never runs."""
    file = served(access, visible_version(access, contribution), field)
    return FileResponse(
        files.fetch(file.digest),
        as_attachment=True,
        filename=file.name,
        content_type="application/octet-stream",
    )


def shown_figure(access: Access, digest: str) -> FileResponse:
    """It is safe to show in a page, since Crux encoded it."""
    if not sees_figure(access, digest):
        raise NotFound
    file = files.fetch(digest)
    kind = figures.format_of(file.read(4))
    file.seek(0)
    return FileResponse(
        file,
        filename=f"figure.{kind}",
        content_type=f"image/{kind}",
        headers={"Cross-Origin-Resource-Policy": "same-origin"},
    )
