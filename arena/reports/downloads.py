"""What leaves as a file. Pages and the API send the same."""

from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest, HttpResponse

from arena.base import rates
from arena.base.downloads import as_download
from arena.base.refusals import NotFound
from arena.evidence.references.writing import as_bibtex
from arena.records.exporting import export_of
from arena.reports.document import PaperDocument
from arena.reports.files import citing, typesetting
from arena.reports.queries.report import CitableReport

CITATIONS = {
    "bib": (citing.as_bibtex, "application/x-bibtex"),
    "ris": (citing.as_ris, "application/x-research-info-systems"),
    "json": (citing.as_csl, "application/vnd.citationstyles.csl+json"),
}
WORD = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"


def _as_word(document: PaperDocument) -> bytes:
    from arena.reports.files.word import as_word  # Slow to import, and seldom needed.

    return as_word(document)


PAPERS = {"pdf": (typesetting.as_pdf, "application/pdf"), "docx": (_as_word, WORD)}


def paper_file(request: HttpRequest, document: PaperDocument, name: str, form: str) -> HttpResponse:
    if form not in PAPERS:
        raise NotFound
    rates.count_typesetting(rates.address_of(request))
    write, kind = PAPERS[form]
    return as_download(write(document), kind, f"{name}.{form}")


def report_file(request: HttpRequest, report: CitableReport, form: str) -> HttpResponse:
    name = f"crux-{report.arena}-v{report.version}"
    if form in CITATIONS:
        write, kind = CITATIONS[form]
        return as_download(write(report), kind, f"{name}.{form}")
    if form == "png":
        rates.count_typesetting(rates.address_of(request))
        card = typesetting.preview_card(report.document, report.decision, report.crux)
        return HttpResponse(card, content_type="image/png")
    if form == "zip":
        rates.count_typesetting(rates.address_of(request))
        return as_download(_bundle(report), "application/zip", f"{name}.zip")
    return paper_file(request, report.document, name, form)


def _bundle(report: CitableReport) -> bytes:
    parts: dict[str, str | bytes] = {
        "report.pdf": typesetting.as_pdf(report.document),
        "report.docx": _as_word(report.document),
        "record.json": export_of(report.arena, AnonymousUser()).as_text(),
        "references.bib": as_bibtex(citation.work for citation in report.references),
        "datacite.json": citing.as_datacite(report),
    }
    with ZipFile(saved := BytesIO(), "w", ZIP_DEFLATED) as bundle:
        for name, content in parts.items():
            if content:
                bundle.writestr(name, content)
    return saved.getvalue()
