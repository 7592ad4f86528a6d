"""Each reader that Crux wrote, with samples that it accepts."""

import io
import json
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from openpyxl import Workbook

from arena.base import archives, json_files, markup, tables
from arena.catalogue.built_in import built_in, built_in_sources
from arena.catalogue.fields import ballot_text, linting
from arena.catalogue.fields.moments import Moment
from arena.catalogue.fields.studies import read_studies
from arena.challenges import scoring
from arena.evidence import claims, identifiers, references
from arena.evidence.prose import render_cited
from arena.evidence.references.records import work_of
from arena.evidence.references.writing import as_bibtex, as_ris
from arena.ledger import amounts
from arena.methods.metrics import METRICS
from arena.setup.queries import roster_files
from arena.spec import files
from arena.spec.fields import FieldContext
from arena.spec.item_tables import read_items
from arena.spec.sealing import Receipt
from arena.tools.tabular import TABULAR
from benchmarks.judges import cases, material
from benchmarks.skills.reading import gold, manifests
from tests.evidence import exports
from tests.fuzzing.mutations import spoil_bytes, spoil_file, spoil_text, spoil_value


@dataclass(frozen=True)
class Reader:
    read: Callable
    samples: list
    spoil: Callable = spoil_file
    # How a sample is given, unspoilt.
    give: Callable = str.encode


def of_text(read, *samples):
    """What a form or a file has let through, so it can be written as UTF-8."""

    def spoil(random, sample):
        return spoil_text(random, sample).encode(errors="ignore").decode()

    return Reader(read, list(samples), spoil, str)


def of_json(read, *samples):
    def spoil(random, sample):
        if random.random() < 0.3:
            return spoil_file(random, json.dumps(sample, indent=1))
        return json.dumps(spoil_value(random, sample)).encode()

    return Reader(read, list(samples), spoil, lambda sample: json.dumps(sample).encode())


def of_archive(read, *samples):
    """Either the archive is damaged, or it is sound and a file in it is spoilt or misnamed."""

    def spoil(random, sample):
        if random.random() < 0.5:
            return spoil_bytes(random, zipped(sample))
        name, spoilt = random.choice(sorted(sample)), dict(sample)
        if random.random() < 0.3:
            renamed = spoil_text(random, name).encode(errors="ignore").decode()
            spoilt[renamed[:400] or "x"] = spoilt.pop(name)
        else:
            spoilt[name] = spoil_file(random, sample[name])
        return zipped(spoilt)

    return Reader(read, list(samples), spoil, zipped)


def zipped(contents):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, content in contents.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return out.getvalue()


def workbook(header=("item", "judge", "score")):
    book, out = Workbook(), io.BytesIO()
    for row in (header, ["A", "one", 1], ["A", "two", 2.5]):
        book.active.append(row)
    book.save(out)
    with zipfile.ZipFile(out) as archive:
        needed = (name for name in archive.namelist() if not name.startswith(("docP", "xl/theme")))
        return {name: archive.read(name).decode() for name in needed}


def read_references(content):
    works = [work for work in map(work_of, references.read(content)) if work]
    return as_bibtex(works).encode(), as_ris(works).encode()


def read_identifiers(written):
    found = [*identifiers.find(written), *identifiers.find_in_entry(written)]
    return [(one.url, one.label, one.key) for one in found]


def read_claims(written):
    return [claims.marked(line) for line in written.split("\n")], list(claims.suggested(written))


def read_ballot(written):
    findings = linting.lint(written, required=["a.md"], people=["Test Chair"], candidates="AB")
    return linting.for_repair(findings, written), ballot_text.ParsedBallot(written).critiques


def tally(rule, **settings):
    return lambda content: json.dumps(TABULAR[rule](content, **settings), allow_nan=False)


def read_predictions(metric, content):
    return scoring.score(scoring.read_key(KEY.encode(), metric, "seed"), content, metric, "seed")


PROSE = r"""# A heading

A **claim** with $\frac{a}{b^2}$, A$\beta$42, HLA-B*57 and `code` (PMID: 36449413, 2345678).

> 1. See [this](https://site.example/a_(b) "a title") and https://doi.org/10.1000/a%2Fb.
>    - ~~Not~~ arXiv:2101.00001v2, PMC1234567, NCT01234567, GSE12345 or source:0123456789ab

| a | b |
|---|--:|
| $$\begin{pmatrix} 1 & \sqrt{2} \end{pmatrix}$$ | dataset:https://site.example/d |
"""
CLAIMS = "CAUSAL: amyloid -> increases -> tau (pmid:36449413)\nSleep loss causes decline in mice."
RIS = """TY  - JOUR
AU  - Author, A.
TI  - A title
  that runs on
JO  - A Journal
PY  - 2020/01/02/
DO  - 10.1000/abc
AN  - 36449413
UR  - https://pubmed.ncbi.nlm.nih.gov/36449413/
ER  -
"""
MEDLINE = """PMID- 36449413
DP  - 2023 Jan 5
TI  - A title
      that runs on.
LID - 10.1000/abc [doi]
FAU - Author, A
PT  - Retracted Publication
TA  - A J
RIN - A J. 2024. PMID: 2345678
PMC - PMC1234567
"""
BIBTEX = r"""@string{j = "A Journal"}
@comment{Not a record}
@article{key2020,
  author = {M{\"u}ster, A. and {The Group} and others},
  title = "A {Title} of $\alpha$ \& \emph{more}" # j,
  journal = j, year = 2020, month = jan,
  doi = {10.1000/a\_b}, eprint = {2101.00001}, archiveprefix = {arXiv},
}
"""
CSL = {
    "type": "article-journal",
    "title": "A <i>title</i>",
    "author": [{"family": "Author", "given": "A"}, {"literal": "The Group"}],
    "issued": {"date-parts": [[2020, 1]]},
    "container-title": ["A Journal"],
    "DOI": "10.1000/abc",
    "PMID": "36449413",
    "URL": "https://site.example",
}
BALLOT = f"""## Inputs read
- `a.md`

## Candidate A
Score: 4/5
**Strengths:** It cites `a.md:3`.
**Risks:** Few.

## Candidate B
**Score:** 2.5
| Strengths | Risks |
|---|---|
| Short | Thin |

{linting.SENTINEL}
"""
MANIFEST = """---
name: a-skill
description: >
  Checks a claim.
metadata: {family: "verification", tags: [a, b]}
---
Read it, and answer.
"""
TASKS = [{"id": n, "task": f"Task {n}", "answer": ["yes"], "adversarial": n < 2} for n in range(5)]
TASK_TABLE = "task,answer,adversarial\n" + "".join(f'"Task {n}",yes,true\n' for n in range(5))
SPLIT = [f"{n},{n % 2},{'public' if n < 4 else 'hidden'}\n" for n in range(10)]
KEY = "id,answer,split\n" + "".join(SPLIT)
PREDICTIONS = "id,prediction\n" + "".join(f"{n},{n % 3 % 2}\n" for n in range(10))
STUDIES = [
    "study,effect,variance,se\nA,0.5,0.04,\nB,-0.1,,0.3\nC,0.2,0.01,0.1\n",
    "study,events,total,control_events,control_total\nA,4,120,11,139\nB,0,30,2,30\n",
    "study,rr,lower,upper\nA,0.8,0.64,1\nB,2,1,4\n",
]
RATINGS = [
    "item,panellist,rating,round,group,asked\nA,one,9,1,x,3\nA,two,2,1,y,3\nA,one,7,2,x,3\n",
    "item,panellist,rating,lowest,best,highest,unit\nA,one,,1,2,3,%\nA,two,,2,4,9,%\n",
]
CASE = {"evidence": {"log": "It ran."}, "process": 50, "strategy": 40.5, "integrity": 0}
TELEMETRY = {group: [{"score": 1}] for group in material.GROUPS}

READERS = {
    "table": Reader(
        partial(tables.read, columns=["a"], optional=["b"], prose=["b"]),
        ['A title\na,b\n1,"two\nlines"\n', "a;b\n1,5;2\n", "a\tb\n1\t2\n"],
    ),
    "workbook": of_archive(tally("agreement"), workbook()),
    "archive": of_archive(
        partial(archives.files_in, name="a.zip"), {"top/a.py": "print(1)", "top/in/b.txt": "b"}
    ),
    "JSON": of_json(partial(json_files.objects, most=10**6, noun="Row"), [CSL, CASE]),
    "JSON Lines": Reader(partial(json_files.objects, most=10**6, noun="Row"), ['{"a": 1}\n{}\n']),
    "RIS": Reader(read_references, [RIS * 2]),
    "MEDLINE": Reader(read_references, [f"{MEDLINE}\n{MEDLINE}"]),
    "BibTeX": Reader(read_references, [BIBTEX]),
    "CSL": of_json(read_references, [CSL, CSL], CSL),
    "joined references": Reader(
        read_references, [f"{RIS}\n{BIBTEX}\n{json.dumps([CSL])}\n{MEDLINE}", "1. pmid:1\n234\n"]
    ),
    "reference tables": Reader(read_references, list(exports.TABLES.values())),
    "reference workbook": of_archive(read_references, workbook(["Title", "Authors", "PMID"])),
    "other exports": Reader(read_references, [*exports.OTHERS.values(), exports.ABSTRACTS]),
    "identifiers": of_text(read_identifiers, PROSE, "36449413, 2345678"),
    "citations": of_text(render_cited, PROSE),
    "markup in a line": of_text(partial(markup.render, inline=True), PROSE),
    "maths": of_text(
        markup.render, r"$\left(\sqrt[3]{x_1^2}\right) \in [0, 1) \text{ if } \hat a$"
    ),
    "claims": of_text(read_claims, CLAIMS),
    "amounts": of_text(amounts.typed, "25", "2,5", "1.5e3"),
    "times": of_text(
        lambda given: Moment(key="at", label="At").clean(given, FieldContext()),
        *("2020-03-03 14:00", "2020-03-03T14:00:00.5+01:00", "2020-W10-2"),
    ),
    "receipt": of_text(Receipt.parse, f"crux-1-{'a' * 64}"),
    "ballot": of_text(read_ballot, BALLOT),
    "mechanism file": of_text(files.parse, *built_in_sources()),
    "mechanism": Reader(
        files.validate,
        [
            procedure.model_dump(mode="json", exclude_unset=True)
            for procedure in built_in().values()
        ],
        spoil_value,
        dict,
    ),
    "skill": Reader(manifests.read, [MANIFEST]),
    "skills": of_archive(manifests.read_upload, {"a/SKILL.md": MANIFEST, "a/b.txt": "b"}),
    "gold tasks": of_json(gold.read, TASKS),
    "gold table": Reader(gold.read, [TASK_TABLE]),
    "answer key": Reader(partial(scoring.read_key, metric="auroc", seed="seed"), [KEY]),
    **{
        f"predictions for {metric}": Reader(partial(read_predictions, metric), [PREDICTIONS])
        for metric in METRICS
    },
    "tests": of_json(material.read_tests, [{"name": "a", "args": ["b"], "output": "c"}]),
    "telemetry": of_json(material.read_telemetry, TELEMETRY),
    "calibration cases": of_json(
        lambda content: cases.checked(json_files.objects(content, 10**6, "Case")), [CASE] * 5
    ),
    "roster": Reader(
        roster_files.read,
        ["email,name,group\na@site.example,A,x\n", "A <a@site.example>\nb@site.example\n"],
    ),
    "applications": Reader(
        partial(read_items, items=built_in()["grant_panel"].items),
        ["title,applicant,amount\nA,B,2000\n"],
    ),
    "statements": Reader(
        partial(read_items, items=built_in()["delphi"].items), ["# A section\nOne\nAnother\n"]
    ),
    "likelihood ratios": Reader(
        partial(read_studies, ratios=True), ["study,likelihood_ratio,ratio_low,ratio_high\nA,2,1,4"]
    ),
    "agreement": Reader(tally("agreement"), ["item,judge,score\nA,x,1\nA,y,2\nB,x,3\nB,y,3\n"]),
    "brier": Reader(tally("brier"), ["forecast,outcome\n0.2,0\n70%,yes\n"]),
    "cruxes": Reader(
        tally("cruxes"),
        ["person,side,crux,p_crux,p_if_true,p_if_false\nA,for,X,0.7,90%,0.3\nB,no,X,0.2,0.7,0\n"],
    ),
    "delphi": Reader(tally("delphi"), RATINGS),
    "pairwise": Reader(tally("pairwise"), ["a,b,a_wins,b_wins\nX,Y,3,1\nY,Z,2,0.5\n"]),
    "pool": Reader(tally("pool"), STUDIES),
    "ranked": Reader(tally("ranked"), ["count,ranking\n3,A>B=C\n2,C>A\n"]),
    "vote": Reader(tally("vote", roll=4), ["voter,choice\nA,yes\nB,no\nC,recused\n"]),
}
