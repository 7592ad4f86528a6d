"""Causal claims in English: those that an author marks, and those that the wording suggests."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from arena.base.text import one_line
from arena.evidence import identifiers

NO_EFFECT = "no_effect"
RELATIONS = {
    "causes": "causes",
    "increases": "increases",
    "decreases": "decreases",
    NO_EFFECT: "does not affect",
}
# "Improves" and "worsens" are left out: which way they go depends on what is measured.
VERBS = {
    "causes": "cause, trigger, induce, drive, drove, produce, lead to, led to, result in",
    "increases": "increase, raise, promote, enhance, activate, accelerate, "
    "upregulate, stimulate, boost, elevate",
    "decreases": "decrease, reduce, lower, inhibit, prevent, slow, block, suppress, impair, "
    "deplete, clear, remove, downregulate, delay",
    NO_EFFECT: "has no effect on, have no effect on, had no effect on",
}
NEGATION = (
    r"(?:(?:does|do|did|will|would|may|might|can|could)(?: ?not|n[’']t)|(?:ca|wo)n[’']t|never"
    r"|fail(?:s|ed)? to)"
)
ADVERBS = r"(?:(?:\w+ly|also|each|both|then|can|may|might|will|could|still) ){0,4}"
# Neither yes nor no, or a no that was not understood.
HEDGED = re.compile(r"\b(?:rarely|seldom|hardly|barely|scarcely|unlikely|not|no longer)\b|n[’']t\b")
MOST_CHARACTERS = 120
MOST_WORDS = 6
# Where a subject or an object ends, in running text.
CLAUSE = re.compile(
    r"[,;:](?: and\b| or\b)?|[()\[\]—]|"
    r"\b(?:that|which|who|because|since|but|while|whereas|although|so|and then|when|"
    r"if|whether|unless)\b",
    re.IGNORECASE,
)
OBJECT_ENDS = re.compile(
    r"\b(?:in|by|over|at|after|with|through|via|among|and|or|than|to|for|as)\b"
)
NOT_A_SUBJECT = {
    *("it", "they", "this", "these", "those", "we", "i", "you", "he", "she", "there", "nothing"),
    *("is", "are", "was", "were", "be", "been", "has", "have", "had", "not", "no", "to", "of", "a"),
    *("an", "the", "and", "or", "would", "should", "what", "neither", "none", "in", "with", "by"),
}
DOUBTFUL = re.compile(r"\?|\b(?:if|whether|unless|no evidence|not (?:true|shown|clear))\b", re.I)


def _forms(verb: str) -> list[str]:
    head, _, tail = verb.partition(" ")
    endings = ("", "es" if head.endswith("ss") else "s", "d" if head.endswith("e") else "ed")
    return [f"{head}{ending} {tail}".strip() for ending in endings]


_RELATION_OF = {
    form: relation
    for relation, verbs in VERBS.items()
    for verb in verbs.split(", ")
    for form in _forms(verb)
}
_ANY_VERB = "|".join(sorted(_RELATION_OF, key=len, reverse=True))
LINK = re.compile(
    rf"\s{ADVERBS}(?:{NEGATION} {ADVERBS}(?P<denied>{_ANY_VERB}|affect|change|alter)"
    rf"|(?P<verb>{_ANY_VERB}))\s",
    re.IGNORECASE,
)
ARROW = re.compile(r"(?<!\s)\s*+(?:(?<!-)-++>|→|=>)\s*")


@dataclass(frozen=True)
class Claim:
    cause: str
    relation: str
    effect: str
    refs: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{self.cause} {RELATIONS[self.relation]} {self.effect}"

    @property
    def gist(self) -> tuple[str, str, str]:
        return term(self.cause), self.relation, term(self.effect)


def term(words: str) -> str:
    """Equal for two ways of writing the same thing. Signs matter: CD4+ is not CD4-."""
    return " ".join(re.findall(r"[^\W_]+|[+<>=≤≥≠↑↓]|(?<=\w)[-−](?!\w)", words.casefold()))


def marked(line: str) -> Claim | None:
    """As "A reduces B (PMID 1)", "A → reduces → B" or "A → B"."""
    words, refs = _without_sources(line)
    parts = ARROW.split(words)
    if len(parts) == 2:
        return _claim(parts[0], "causes", parts[1], refs)
    if len(parts) == 3:
        link = LINK.fullmatch(f" {parts[1]} ")
        return _claim(parts[0], _relation(link), parts[2], refs) if link else None
    # "Increased X lowers Y" has two verbs, and the one in the present tense is meant.
    links = sorted(
        _links(words), key=lambda link: not (link["denied"] or link["verb"].endswith("s"))
    )
    if not links:
        return None
    return _claim(words[: links[0].start()], _relation(links[0]), words[links[0].end() :], refs)


def suggested(prose: str) -> Iterator[Claim]:
    """Only short, plain statements. It misses much, and a person confirms what it finds."""
    for sentence in re.split(r"(?<=[.!?])\s+(?=[A-Z])|\n{2,}|\n(?=[-*>#] )", prose):
        words, refs = _without_sources(re.sub(r"[*`>#]", "", sentence[:1000]))
        for link in [] if DOUBTFUL.search(words) else _links(words):
            cause = CLAUSE.split(words[: link.start()])[-1].split()
            effect = OBJECT_ENDS.split(CLAUSE.split(words[link.end() :])[0])[0].split()
            if not (0 < len(cause) <= MOST_WORDS and 0 < len(effect) <= MOST_WORDS):
                continue
            plain = not NOT_A_SUBJECT & {cause[-1].lower(), effect[-1].lower().rstrip(".")}
            plain = plain and effect[0] != "of" and cause[0].lower() not in ("no", "neither")
            claim = _claim(" ".join(cause), _relation(link), " ".join(effect), refs)
            if plain and claim:
                yield claim


def _links(words: str) -> list[re.Match[str]]:
    links, position = [], 0
    while link := LINK.search(words, position):
        said = words[max(link.start() - 10, 0) : link.end()]
        if link["denied"] or not HEDGED.search(said):
            links.append(link)
        position = link.end() - 1
    return links


def _relation(link: re.Match[str]) -> str:
    return NO_EFFECT if link["denied"] else _RELATION_OF.get(link["verb"].lower(), "causes")


def _without_sources(line: str) -> tuple[str, tuple[str, ...]]:
    line = one_line(line)
    mentions = list(identifiers.mentions(line))
    for mention in reversed(mentions):
        line = line[: mention.start] + line[mention.end :]
    refs = dict.fromkeys(mention.identifier.ref for mention in mentions)
    return one_line(re.sub(r"[(\[][\s,;]*[)\]]", "", line)), tuple(refs)


def _claim(cause: str, relation: str, effect: str, refs: tuple[str, ...]) -> Claim | None:
    ends = [
        re.sub(r"^(?:the|an?) ", "", end.strip(" .,;:!"), flags=re.I) for end in (cause, effect)
    ]
    usable = all(term(end) and len(end) <= MOST_CHARACTERS for end in ends)
    return (
        Claim(ends[0], relation, ends[1], refs)
        if usable and term(ends[0]) != term(ends[1])
        else None
    )
