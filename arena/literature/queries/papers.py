"""A paper made ready to be checked against and searched, once in each process."""

from collections.abc import Callable
from functools import cached_property

from arena.base.caches import MemoryCache
from arena.evidence.papers.checking import QuotationCheck, QuotationChecker
from arena.evidence.papers.paper import Coverage, Paper, Paragraph, ParagraphKind
from arena.evidence.papers.suggesting import PassageFinder
from arena.evidence.works import Publication


class PreparedPaper:
    def __init__(self, paper: Paper) -> None:
        self.paper, self._checker = paper, QuotationChecker(paper)

    @cached_property
    def finder(self) -> PassageFinder:
        return PassageFinder(self.paper)

    def check(self, words: str) -> QuotationCheck:
        key = (self.paper.digest, self.paper.coverage, words)
        return _checks.get(key) or _checks.put(key, self._checker.check(words))


# By characters. Each takes about a hundred bytes once it is prepared.
_papers = MemoryCache[PreparedPaper](2_000_000, lambda one: len(one.paper.text) + 1)
_checks = MemoryCache[QuotationCheck](2_000, lambda _: 1)


def prepared(key: object, read: Callable[[], Paper]) -> PreparedPaper:
    return _papers.get(key) or _papers.put(key, PreparedPaper(read()))


def abstract_of(work: Publication) -> Paper:
    title = Paragraph(work.title, ("Title",), ParagraphKind.HEADING)
    paragraphs = (Paragraph(words, ("Abstract",)) for words in work.abstract)
    return Paper((title, *paragraphs), Coverage.ABSTRACT)
