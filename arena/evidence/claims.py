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
    "no_cause": "does not cause",
    "no_increase": "does not increase",
    "no_decrease": "does not decrease",
}
DENIALS = {"causes": "no_cause", "increases": "no_increase", "decreases": "no_decrease"}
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
    r"|fail(?:s|ed)? to|no longer)"
)
HEDGES = (
    r"can|may|might|could|would|should|perhaps|sometimes|often"
    r"|(?:appear|seem|tend)(?:s|ed)? to|(?:is|are) likely to"
)
# These end as adverbs do, and are part of a name.
NOUNS = r"\w*(?:assembly|supply|family|anomaly|megaly|cephaly|dactyly)|(?:f|bel|jel|ita|elder)ly"
ADVERBS = rf"(?:(?:{HEDGES}|(?!(?:{NOUNS}) )\w+ly|also|each|both|then|will|still|does|do) ){{0,4}}"
HEDGED = re.compile(
    rf"\b(?!(?:can|could)(?: not|[’']t))(?:{HEDGES}|possibly|probably|likely|potentially|plausibly"
    r"|apparently|seemingly|presumably|arguably|conceivably|usually|occasionally|necessarily)\b",
    re.IGNORECASE,
)
# Words by which a writer denies, doubts, supposes or merely reports a claim. "NO" is a gas.
NOT_ASSERTED = re.compile(
    r"\?|[“”\"]|n[’']t\b|\b[Nn]o\b(?!-)|(?i:\b(?:not|cannot|never|nor|neither|none|nobody|no-one"
    r"|nothing|rarely|seldom|hardly|barely|scarcely|unlikely|if|whether|unless|maybe|perhaps"
    r"|possibl[ey]|probably|false(?:ly)?(?![ -](?:pos|neg|mem|al))|untrue|wrong(?:ly)?|myths?"
    r"|mistaken(?:ly)?|misconception|implausible|unproven|unsupported|unclear|unfounded|doubt\w*"
    r"|den(?:y|ies|ied)|refut\w+|dispro\w+en|disprov\w+|debunk\w+|disput\w+|according to"
    r"|(?:alleg|suppos|assum)(?:e|es|ed|edly|ing)|purport\w+|reportedly|hypothesi[sz]\w*|imagine"
    r"|found|finds|show(?:s|ed|n)|conclude[sd]"
    r"|say|says|said|claim(?:s|ed)?|argue[sd]?|assert(?:s|ed)?|insist(?:s|ed)?|contend(?:s|ed)?"
    r"|believe[sd]?|thinks?|thought(?! dis)|suggest(?:s|ed)?|propose[sd]?|speculate[sd]?"
    r"|wrote|writes|(?<!-)report(?:s|ed)(?! outcome))\b)"
)
# A sentence that takes back the one before it.
REBUTTAL = re.compile(
    r"\W*(?:(?:but|yet|however,?) )?(?:(?:no|wrong|false|not so|nonsense|hardly)[.,!]"
    r"|(?:that|this|it|they)\b.{0,30}(?:\b(?:not|false|wrong|untrue|myth|mistaken)\b|n[’']t))",
    re.IGNORECASE,
)
# What is left of a passive, or of a longer sentence, in which the cause may not come first.
NOT_A_CAUSE = re.compile(
    r"\b(?:that|which|why|how)\b|\b(?:is|are|was|were|be|been|being|gets?|to|and|or|but)$|[/!<]$"
)
NOT_AN_EFFECT = re.compile(
    r"^(?:by|with|in(?! vi[tv]| situ)|after|when|as|of|during|over|from|at|under|following) "
    r"|\b(?:but|whereas|although)\b"
)
QUOTED_NAME = re.compile(r'“[^“”]*”|"[^"]*"')
# Emphasis and code, but not the star in Aβ*56 or HLA-B*57.
EMPHASIS = re.compile(r"(?<![\w*])(\*{1,3}|`)(?=[^\s*])(.{1,200}?)(?<=[^\s*])\1(?![\w*])")
MOST_CHARACTERS = 120
MOST_WORDS = 6
# Where a subject or an object ends, in running text.
CLAUSE = re.compile(
    r"[,;:](?!\S)(?: and\b| or\b)?|(?<!\S)[(\[]|—|"
    r"\b(?:that|which|who|because|since|but|while|whereas|although|so|and then|when|"
    r"if|whether|unless)\b",
    re.IGNORECASE,
)
OBJECT_ENDS = re.compile(
    r"(?<!\S)(?:in|by|over|at|after|with|through|via|among|and|or|than|to|for|as)(?!\S)"
)
NOT_A_SUBJECT = {
    *("it", "they", "this", "these", "those", "we", "i", "you", "he", "she", "there", "nothing"),
    *("is", "are", "was", "were", "be", "been", "has", "have", "had", "not", "no", "to", "of", "a"),
    *("an", "the", "and", "or", "would", "should", "what", "neither", "none", "in", "with", "by"),
}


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
    # As it was typed, with any negation and hedge.
    wording: str = ""

    def __str__(self) -> str:
        return f"{self.cause} {self.verb} {self.effect}"

    @property
    def verb(self) -> str:
        return self.wording or RELATIONS[self.relation]

    @property
    def is_hedged(self) -> bool:
        return bool(HEDGED.search(self.wording))

    @property
    def gist(self) -> tuple[str, str, str]:
        return term(self.cause), self.relation + "?" * self.is_hedged, term(self.effect)


def term(words: str) -> str:
    """Equal for two ways of writing the same thing. Signs matter: CD4+ is not CD4-."""
    return " ".join(re.findall(r"[^\W_]+|[+<>=≤≥≠↑↓]|(?<=\w)[-−](?!\w)", words.casefold()))


def marked(line: str) -> Claim | None:
    """As "A reduces B (PMID 1)", "A → reduces → B" or "A → B". None unless that is all it says."""
    words, refs = _without_sources(line)
    parts = ARROW.split(words)
    if len(parts) == 2:
        return _claim(parts[0], None, parts[1], refs)
    if len(parts) == 3:
        link = LINK.fullmatch(f" {parts[1]} ")
        return _claim(parts[0], link, parts[2], refs) if link else None
    # "Increased X lowers Y" has two verbs, and the one in the present tense is meant.
    links = sorted(
        _links(words), key=lambda link: not (link["denied"] or link["verb"].endswith("s"))
    )
    if not links or any(words[: link.start()].endswith(" and") for link in links):
        return None
    return _claim(words[: links[0].start()], links[0], words[links[0].end() :], refs)


def suggested(prose: str) -> Iterator[Claim]:
    """Only short, plain statements. It misses much, and a person confirms what it finds."""
    for words, refs in _own_sentences(prose):
        links = _links(words)
        if NOT_ASSERTED.search(LINK.sub(" ", words)):
            continue
        for link in links:
            before = words[: link.start()]
            cause = CLAUSE.split(before)[-1].split()
            effect = OBJECT_ENDS.split(CLAUSE.split(words[link.end() :])[0])[0].split()
            if not (0 < len(cause) <= MOST_WORDS and 0 < len(effect) <= MOST_WORDS):
                continue
            # Whatever governs "that" may be a denial, in words that no list has.
            if re.search(r"\bthat\b|: ", before, re.I) or not (_names(cause) and _names(effect)):
                continue
            if claim := _claim(" ".join(cause), link, " ".join(effect), refs):
                yield claim


def _own_sentences(prose: str) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Each with its sources. None that is quoted, or that the next takes back."""
    unquoted = re.sub(r"^ *> .*$|“[^“”]*”", "?", prose, flags=re.MULTILINE)
    sentences = re.split(r"(?<=[.!?])(?<!\bal\.)\s+(?=[A-Z])|\n{2,}|\n(?=[-*•#] )", unquoted)
    for sentence, following in zip(sentences, [*sentences[1:], ""], strict=True):
        if not REBUTTAL.match(following[:1000]):
            bare = re.sub(r"^\s*(?:[-*•]|#+) ", "", sentence[:1000])
            yield _without_sources(EMPHASIS.sub(r"\2", bare))


def _names(words: list[str]) -> bool:
    """The capital in "vitamin A" or "complex I" is no article or pronoun."""
    last, whole = words[-1].rstrip("."), " ".join(words)
    is_letter = len(last) == 1 and last.isupper() and words != ["I"]
    is_gas = last == "NO"
    is_whole = whole.count("(") == whole.count(")") and whole.count("[") == whole.count("]")
    return is_whole and (is_letter or is_gas or last.lower() not in NOT_A_SUBJECT)


def _links(words: str) -> list[re.Match[str]]:
    links, position = [], 0
    while link := LINK.search(words, position):
        links.append(link)
        position = link.end() - 1
    return links


def _relation(link: re.Match[str]) -> str:
    relation = _RELATION_OF.get((link["denied"] or link["verb"]).lower(), NO_EFFECT)
    return DENIALS.get(relation, NO_EFFECT) if link["denied"] else relation


def _without_sources(line: str) -> tuple[str, tuple[str, ...]]:
    line = one_line(line)
    mentions = list(identifiers.mentions(line))
    for mention in reversed(mentions):
        line = line[: mention.start] + line[mention.end :]
    refs = dict.fromkeys(mention.identifier.ref for mention in mentions)
    return one_line(re.sub(r"[(\[][\s,;]*[)\]]", "", line)), tuple(refs)


def _claim(
    cause: str, link: re.Match[str] | None, effect: str, refs: tuple[str, ...]
) -> Claim | None:
    """With no link, it was a bare arrow."""
    wording = link[0].strip() if link else ""
    adverbs = re.sub(rf"{NEGATION}|{VERBS[NO_EFFECT].replace(', ', '|')}", "", wording, flags=re.I)
    before, after = (QUOTED_NAME.sub("name", end) for end in (cause, effect))
    if NOT_A_CAUSE.search(before) or NOT_AN_EFFECT.search(after):
        return None
    if NOT_ASSERTED.search(f"{before} {HEDGED.sub('', adverbs)} {after}"):
        return None
    # A capital A may be a name's: the A allele.
    cause, effect = (
        re.sub(r"^(?:[Tt]he|[Aa]n|a) ", "", end.strip(" ,;:").rstrip(" .!"))
        for end in (cause, effect)
    )
    usable = all(term(end) and len(end) <= MOST_CHARACTERS for end in (cause, effect))
    if not usable or term(cause) == term(effect):
        return None
    return Claim(cause, _relation(link) if link else "causes", effect, refs, wording)
