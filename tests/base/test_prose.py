"""Someone who has never heard of Markdown gets what they typed."""

import html
import re

import pytest
from markdown_it import MarkdownIt

from arena.base.markdown_export import standard
from arena.base.markup import render
from arena.evidence.identifiers import find

AS_TYPED = [
    *(">50% of patients responded", "> 50% responded", ">=3 and <5%", "p<0.05 and q>0.1", ">"),
    *("# of patients: 212", "# Patients = 212", "#1 cause", "2019. That was the year", "212."),
    *("2*3*4", "(a+b)*(c+d)*(e)", "2**3 and 4**5", "Aβ*56 and Aβ*40", "CYP2C19*2/*3 or DRB1*"),
    *("a_b_c", "(x)_{i} and y_{j}", "__init__.py", "~5 mg to ~10 mg", "+/- 2", "- 5 °C", "-"),
    *("$5 and $10", "Cost ($) and gain ($)", "df$age and df$sex", "$5 million or 10$"),
    *("+ fast\n- costly", "* p < 0.05", "Result\n===", "One line\nand another", "5` and 3` ends"),
    *(r"C:\data\_raw\.git", r"\\server\share", r"a \ b \( c", "<x> & R&D", "<a:b>", "<b>x</b>"),
    *("[1]: Smith2019", "[1]: Smith 'A title'", "[3H](R)-nicotine", "[95% CI](0.5-0.9)"),
    *("x^2+y^2", "10^5-10^6", "m^2/s^2", "a[^1]"),
]


def shown(markup):
    return html.unescape(re.sub(r"^<p>|</p>\n$|<br ?/?>", "", markup))


@pytest.mark.parametrize("typed", AS_TYPED)
def test_what_only_looks_like_markdown_is_kept_on_the_page_and_in_the_export(typed):
    assert shown(render(typed)) == typed
    assert shown(MarkdownIt().render(standard(typed))) == typed


def table(*rows):
    head, *body = (
        "".join(f"<{tag}>{cell}</{tag}>" for cell in row)
        for row, tag in zip(rows, ["th", *["td"] * len(rows)], strict=False)
    )
    lines = "".join(f"<tr>{row}</tr>" for row in body)
    return f"<table><thead><tr>{head}</tr></thead><tbody>{lines}</tbody></table>"


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("a\nb", "<p>a<br>b</p>"),
        ("    Pasted words", "<p>Pasted words</p>"),
        ("\tOne\n\tTwo", "<p>One<br>Two</p>"),
        ("Words\n---", "<p>Words</p><hr>"),
        ("So:\n• a\n•\t5 b", "<p>So:</p><ul><li>a</li><li>5 b</li></ul>"),
        ("- >50%\n- # of cases", "<ul><li>&gt;50%</li><li># of cases</li></ul>"),
        ("- 5 °C\n- 9 °C", '<ul class="dashes"><li>5 °C</li><li>9 °C</li></ul>'),
        ("1) a\n3) b", '<ol class="brackets"><li>a</li><li value="3">b</li></ol>'),
        ("1.\ta\n1.\tb", "<ol><li>a</li><li>b</li></ol>"),
        ("- a\n  - b", "<ul><li>a<ul><li>b</li></ul></li></ul>"),
        ("> So\n> 5 did\n>9 did", "<blockquote><p>So<br>5 did<br>&gt;9 did</p></blockquote>"),
        ("```\n>5\n• a\n# of\n```", "<pre><code>&gt;5• a# of</code></pre>"),
        ("Arm\tn\nA\t>5\nB\t", table(["Arm", "n"], ["A", "&gt;5"], ["B", ""])),
        ("x\ty\nA\t1\t2", table(["", "x", "y"], ["A", "1", "2"])),
        ("|a|b|\n|-|-|\n|$5|$6|7|", table(["a", "b"], ["$5", "$6|7"])),
        ("Ca<sup>2+</sup> CO<sub>2</sub>", "<p>Ca<sup>2+</sup> CO<sub>2</sub></p>"),
        ("x^2^, ^14^C", "<p>x<sup>2</sup>, <sup>14</sup>C</p>"),
        (r"\*a\* \[1\] *b* _c_", "<p>*a* [1] <em>b</em> <em>c</em></p>"),
        (
            "A claim[^1]\n\n[^1]: note",
            '<p>A claim<sup>[1]</sup></p><div class="footnote"><sup>[1]</sup><p>note</p></div>',
        ),
    ],
)
def test_what_is_meant_as_layout_is_laid_out(typed, expected):
    assert render(typed).replace("\n", "") == expected
    if "[^" not in typed:
        assert render(standard(typed)).replace("\n", "") == expected


def test_a_links_definition_is_hidden_only_if_it_is_used():
    assert "[1]: <a" in render("As shown [1].\n\n[1]: https://a.example/")
    assert ">it</a>.</p>" in render("See [it][1].\n\n[1]: https://a.example/")


@pytest.mark.parametrize(
    ("typed", "latex"),
    [
        (r"\(x^2\)", "$x^2$"),
        (r"So \[x^2\]", "So $$x^2$$"),
        ("So \\[\na\n- b\n\\]", "So $$a-b$$"),
        (
            "So \\begin{align}\na &= b \\\\\n+ c\n\\end{align}",
            r"So $$\begin{align}a&=b\\+c\end{align}$$",
        ),
        (r"$\ce{H2O}$", r"${\mathrm{H}_2\mathrm{O}}$"),
        (r"\ce{SO4^2- -> Na+}", r"${\mathrm{SO}_4^{2-}\rightarrow\mathrm{Na}^{+}}$"),
        ("$x=50% + y$", r"$x=50\% + y$"),
    ],
)
def test_latex_is_a_formula_however_it_is_marked(typed, latex):
    assert render(typed) == render(latex) and "<math" in render(typed)


@pytest.mark.parametrize("formula", ["$|x|$", r"$\|x\|$", "$P(A|B)$"])
def test_bars_in_a_formula_end_no_cell(formula):
    cell = render(formula, inline=True)
    typed = f"| {formula} | b |\n|---|---|\n| {formula} | next |"
    assert render(typed).replace("\n", "") == table([cell, "b"], [cell, "next"])


@pytest.mark.parametrize(
    ("typed", "pmids"),
    [
        ("PMIDs 1566067 and 14772469", ["1566067", "14772469"]),
        ("PMIDs: 1566067, 843571, and 14772469.", ["1566067", "843571", "14772469"]),
        ("PMID 1566067,14772469 & 20565167", ["1566067", "14772469", "20565167"]),
        ("PMID 1566067 and 2019, with 1200000", ["1566067"]),
        ("PMID 1566067 and 1200000 patients", ["1566067"]),
    ],
)
def test_each_of_a_list_of_pmids_is_a_citation(typed, pmids):
    assert [identifier.value for identifier in find(typed)] == pmids
