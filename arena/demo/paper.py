"""Two papers that come with the demo, so that reading and quoting can be tried with no network.

Each is only arithmetic, and says that a model wrote it.
"""

from collections.abc import Iterable
from fractions import Fraction
from statistics import NormalDist
from typing import Any

from arena.demo.accounts import BY_KEY
from arena.engine import Arena
from arena.evidence import library
from arena.evidence.models import OpenText, TextAsk
from arena.evidence.papers import jats
from arena.evidence.works import Publication, work
from arena.people.models import User
from arena.people.queries import members

WORK = work(
    title="How much unblinding would explain half a point? A model-written illustration",
    authors=["Crux demo"],
    date=2026,
)
CREDIT = "Written for the demo by a model. It is not a published study."
# Lecanemab's, on the CDR-SB at 18 months.
DIFFERENCE = Fraction(45, 100)
ROWS = "".join(
    f"<tr><td>{share}%</td><td>{float(DIFFERENCE * 100 / share):.2f}</td>"
    f"<td>{float(DIFFERENCE * 50 / share):.2f}</td></tr>"
    for share in (5, 15, 25, 45)
)
JATS = f"""<article><front><article-meta>
<title-group><article-title>{WORK.title}</article-title></title-group>
<abstract><p>Side effects can tell families which arm of a trial they are in. We work out how far
those families would have to shade their reports to produce a difference of 0.45 points on the
CDR-SB. If 15% more of them are unblinded on the drug than on placebo, it is 3 points each.</p>
</abstract></article-meta></front><body>
<sec><title>Background</title><p>In the trial of lecanemab, scores worsened by 1.21 points on the
drug and by 1.66 on placebo. The scale rests partly on what a relative reports, and a relative who
has guessed the treatment may report more hopefully.</p></sec>
<sec><title>Methods</title><p>We suppose that the drug does nothing, that some extra share of
families in its arm learn that they are in it, and that each of those shades the score by the same
amount. The difference between the arms is then the share multiplied by that amount. No data on
patients were used.</p></sec>
<sec><title>Results</title><p>With 15% more families unblinded, each would have to shade the score
by 3 points to explain the whole difference, which is more than the placebo arm worsened in 18
months. With 45% more, 1 point would be enough (Table 1).</p>
<table-wrap><label>Table 1</label><caption><p>The shading that is needed, in points.</p></caption>
<table><thead><tr><th rowspan="2">Extra families unblinded</th><th colspan="2">To explain</th></tr>
<tr><th>All of the difference</th><th>Half of it</th></tr></thead><tbody>{ROWS}</tbody></table>
</table-wrap></sec>
<sec><title>Discussion</title><p>Unblinding of a small minority is not enough to explain the whole
difference. It could explain a part, and a larger part if mild reactions also give the arm away.
Asking families to guess their arm would measure the share that we have had to assume.</p></sec>
</body></article>"""


ON_POWER = work(
    title="How often does a small trial miss a real effect? A model-written illustration",
    authors=["Crux demo"],
    date=2025,
)


def _power(per_arm: int) -> str:
    """Of a two-sided test at 5%, for a difference of 0.3 standard deviations."""
    normal, shift = NormalDist(), 0.3 * (per_arm / 2) ** 0.5
    needed = normal.inv_cdf(0.975)
    return f"{normal.cdf(shift - needed) + normal.cdf(-shift - needed):.0%}"


POWER_JATS = f"""<article><front><article-meta>
<title-group><article-title>{ON_POWER.title}</article-title></title-group>
<abstract><p>A trial that finds nothing is often read as evidence of no effect. We work out how
often a trial would detect a true difference of 0.3 standard deviations. With 50 people in each arm
it is {_power(50)} of the time, and with 200 it is {_power(200)}.</p></abstract>
</article-meta></front><body>
<sec><title>Methods</title><p>We suppose two equal arms, an outcome that is normally distributed
with a known spread, and a two-sided test at the 5% level. No data on people were used.</p></sec>
<sec><title>Results</title><p>The chance of a significant result is {_power(20)} with 20 people in
each arm, {_power(50)} with 50, {_power(100)} with 100 and {_power(200)} with 200.</p></sec>
<sec><title>Discussion</title><p>A null result from a small trial says little against a claim of a
modest effect. Its confidence interval shows which effects it has ruled out.</p></sec>
</body></article>"""


def install() -> None:
    library.enter([WORK, ON_POWER], BY_KEY["expert"].user())
    _give(WORK, JATS, (BY_KEY[key].user() for key in ("theorist", "skeptic", "expert")))


def open_where_cited() -> None:
    """No service has it, so nothing would bring it into those arenas."""
    for arena in Arena.objects.filter(cited__ref=WORK.title_ref).distinct():
        TextAsk.objects.get_or_create(ref=WORK.title_ref, arena=arena.pk, defaults=_answer(JATS))


def open_to_everyone() -> None:
    """No example cites the second paper, so each account and agent is given it."""
    _give(ON_POWER, POWER_JATS, members())


def _give(listed: Publication, source: str, people: Iterable[User]) -> None:
    answer = _answer(source)
    TextAsk.objects.bulk_create(
        TextAsk(ref=listed.title_ref, person=person, **answer) for person in people
    )


def _answer(source: str) -> dict[str, Any]:
    paper = jats.read(source)
    stored = {"paper": paper.as_json(), "credit": CREDIT}
    text, _ = OpenText.objects.get_or_create(digest=paper.digest, defaults=stored)
    return {"text": text, "licence": "CC0"}
