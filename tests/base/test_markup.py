from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.base.markup import render
from arena.evidence.citations import Citation
from arena.evidence.prose import render_cited

HOSTILE = [
    "<script>alert(1)</script>",
    "<img src=x onerror=alert(1)>",
    "[a](javascript:alert(1))",
    "![pixel](https://example.org/pixel.png)",
    r"$\text{<script>alert(1)</script>}$",
    r"$\href{javascript:alert(1)}{x}$",
    r"$$\color{red} x$$",
    'https://example.org/"onmouseover="alert(1)',
    "doi:10.1234/<svg/onload=alert(1)>",
    'dataset:https://example.org/"><b>',
    "|a|\n|:-:|\n|b|",
]


def assert_inert(html):
    class Checker(HTMLParser):
        def handle_starttag(self, tag, attributes):
            assert tag not in ("script", "img", "svg", "iframe", "style", "form", "b")
            for name, value in attributes:
                assert not name.startswith("on") and name not in ("style", "src", "id")
                assert not (name == "href" and value.lower().startswith("javascript"))

    Checker().feed(html)


@pytest.mark.parametrize("text", HOSTILE)
def test_markup_stays_text(text):
    assert_inert(render_cited(text))


def test_html_is_shown_as_it_was_typed():
    assert render("<b>bold</b>") == "<p>&lt;b&gt;bold&lt;/b&gt;</p>\n"


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*HOSTILE, *"$`*_[]()<>\\\n{}", "PMID:1", " "])).map("".join))
def test_no_mixture_gets_through(text):
    assert_inert(render_cited(text))


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("costs $5 and $10", "<p>costs $5 and $10</p>\n"),
        ("p < 0.05 and q > 1", "<p>p &lt; 0.05 and q &gt; 1</p>\n"),
        ("**so** `x_1`", "<p><strong>so</strong> <code>x_1</code></p>\n"),
        ("# Title", "<h3>Title</h3>\n"),
    ],
)
def test_prose_renders_as_meant(text, html):
    assert render(text) == html


def test_a_formula_keeps_its_subscripts():
    html = render("$x_1 + y_2$")
    assert "<msub><mi>x</mi><mn>1</mn></msub>" in html
    assert "<em>" not in html


def test_faulty_latex_is_shown_as_typed():
    assert r">\frac{1</code>" in render(r"$\frac{1$")


def test_an_identifier_becomes_a_link_under_its_label():
    html = render_cited("See PMID:12.", [Citation("pmid:12", label="<First> 1975")])
    assert 'href="https://pubmed.ncbi.nlm.nih.gov/12/"' in html
    assert ">&lt;First&gt; 1975</a>." in html


def test_a_bare_address_is_linked_without_its_full_stop():
    assert 'href="https://example.org/a_(b)"' in render("(See https://example.org/a_(b).)")


@pytest.mark.parametrize("text", [r"A$\beta$42 rose, as did A$\beta$40", r"5$\mu$M or $\pm$0.3"])
def test_a_symbol_beside_a_digit_is_still_maths(text):
    assert render(text).count("<math>") == 2 and "$" not in render(text)


def test_a_star_within_a_word_is_not_emphasis():
    assert render("APOE*4, HLA-B*57, *so*") == "<p>APOE*4, HLA-B*57, <em>so</em></p>\n"
