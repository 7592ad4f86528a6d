"""Stands in for PubMed, Europe PMC, Crossref, DataCite and doi.org, on loopback."""

import json
from urllib.parse import parse_qsl, unquote, urlsplit
from xml.sax.saxutils import escape

from arena.evidence import lookups
from arena.knowledge.actions.watch import announce_retractions
from tests.stand_ins import HANG, StandIn


def article(
    pmid, title="A trial of plaque removal", doi=None, retracted=False, pmc=None, link=None
):
    """`link` is how it is related to PMID 909."""
    ids = {"doi": doi, "pmc": pmc}
    listed = "".join(
        f'<ArticleId IdType="{k}">{escape(v)}</ArticleId>' for k, v in ids.items() if v
    )
    kind = "Retracted Publication" if retracted else "Journal Article"
    related = f'<CommentsCorrections RefType="{link}"><PMID>909</PMID></CommentsCorrections>'
    links = f"<CommentsCorrectionsList>{related}</CommentsCorrectionsList>" if link else ""
    return f"""<PubmedArticle><MedlineCitation><PMID>{pmid}</PMID><Article>
        <Journal><JournalIssue><PubDate><Year>2020</Year></PubDate></JournalIssue>
        <Title>Test Journal</Title></Journal><ArticleTitle>{escape(title)}</ArticleTitle>
        <AuthorList><Author><CollectiveName>The Test Group</CollectiveName></Author></AuthorList>
        <PublicationTypeList><PublicationType>{kind}</PublicationType></PublicationTypeList>
        </Article>{links}</MedlineCitation>
        <PubmedData><ArticleIdList>{listed}</ArticleIdList></PubmedData></PubmedArticle>"""


def crossref_work(doi, title="A trial of plaque removal", **more):
    return json.dumps({"message": {"DOI": doi, "title": [title], **more}})


class Services(StandIn):
    """`articles` is by PMID. `replies` is by path: a body, or (status, body, headers), or HANG,
    or a function that gives one of those for a query."""

    def __init__(self):
        super().__init__()
        self.articles, self.replies = {}, {}
        self.urls = {name: f"{self.address}/{name}" for name in lookups.LABELS}
        self.variables = {f"CRUX_{name.upper()}_URL": url for name, url in self.urls.items()}

    def respond(self, request):
        address = urlsplit(request.path)
        path, query = unquote(address.path), dict(parse_qsl(address.query))
        self.asked.append((path, query))
        reply = self.reply(path, query)
        return reply if reply == HANG or isinstance(reply, tuple) else (200, reply, {})

    def reply(self, path, query):
        if path in self.replies:
            return self.replies[path](query) if callable(self.replies[path]) else self.replies[path]
        if path == "/pubmed/efetch.fcgi":
            known = (self.articles.get(pmid, "") for pmid in query["id"].split(","))
            return f"<PubmedArticleSet>{''.join(known)}</PubmedArticleSet>"
        return 404, "Resource not found.", {}


def settle(clock, rounds=8):
    """Let the worker do all that falls due in the next few seconds."""
    for _ in range(rounds):
        if not lookups.ask_what_is_due():
            break
        clock.forward(milliseconds=700)
    announce_retractions()
