"""Stands in for PubMed, Crossref and DataCite, on loopback."""

import json
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread
from urllib.parse import parse_qsl, unquote, urlsplit
from xml.sax.saxutils import escape

from arena.evidence import lookups
from arena.knowledge.actions.watch import sweep_retractions

HANG = "hang"


def article(pmid, title="A trial of plaque removal", doi=None, retracted=False, pmc=None):
    ids = {"doi": doi, "pmc": pmc}
    listed = "".join(
        f'<ArticleId IdType="{k}">{escape(v)}</ArticleId>' for k, v in ids.items() if v
    )
    kind = "Retracted Publication" if retracted else "Journal Article"
    return f"""<PubmedArticle><MedlineCitation><PMID>{pmid}</PMID><Article>
        <Journal><JournalIssue><PubDate><Year>2020</Year></PubDate></JournalIssue>
        <Title>Test Journal</Title></Journal><ArticleTitle>{escape(title)}</ArticleTitle>
        <AuthorList><Author><CollectiveName>The Test Group</CollectiveName></Author></AuthorList>
        <PublicationTypeList><PublicationType>{kind}</PublicationType></PublicationTypeList>
        </Article></MedlineCitation>
        <PubmedData><ArticleIdList>{listed}</ArticleIdList></PubmedData></PubmedArticle>"""


def crossref_work(doi, title="A trial of plaque removal", **more):
    return json.dumps({"message": {"DOI": doi, "title": [title], **more}})


class Services:
    """`articles` is by PMID. `replies` is by path: a body, or (status, body, headers), or HANG."""

    def __init__(self):
        self.articles, self.replies, self.asked, self.closing = {}, {}, [], Event()
        services = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                address = urlsplit(self.path)
                query = dict(parse_qsl(address.query))
                services.asked.append((unquote(address.path), query))
                reply = services.reply(unquote(address.path), query)
                if reply == HANG:
                    services.closing.wait(30)
                    return
                status, body, headers = reply if isinstance(reply, tuple) else (200, reply, {})
                with suppress(OSError):
                    self.send_response(status)
                    for header in headers.items():
                        self.send_header(*header)
                    self.end_headers()
                    self.wfile.write(body if isinstance(body, bytes) else body.encode())

            def log_message(self, *arguments):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.urls = {
            name: f"http://127.0.0.1:{self.server.server_port}/{name}" for name in lookups.LABELS
        }
        self.variables = {f"CRUX_{name.upper()}_URL": url for name, url in self.urls.items()}

    def reply(self, path, query):
        if path in self.replies:
            return self.replies[path]
        if path == "/pubmed/efetch.fcgi":
            known = (self.articles.get(pmid, "") for pmid in query["id"].split(","))
            return f"<PubmedArticleSet>{''.join(known)}</PubmedArticleSet>"
        return 404, "Resource not found.", {}

    def __enter__(self):
        Thread(target=self.server.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.server.shutdown()
        self.server.server_close()


def settle(clock, rounds=8):
    """Let the worker do all that falls due in the next few seconds."""
    for _ in range(rounds):
        if not lookups.ask_what_is_due():
            break
        clock.forward(milliseconds=700)
    sweep_retractions()
