"""Prose as plain words."""

import pytest

from arena.base.markdown_plain import plain_words


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("10^6^ cells", "10⁶ cells"),
        ("p < 10<sup>-8</sup>", "p < 10⁻⁸"),
        ("Aβ<sub>42</sub> and C<sub>max</sub> at 2^n^", "Aβ₄₂ and C_(max) at 2^(n)"),
        (r"$\frac{1}{2}$ or $\sqrt{2}$ of $10^{6}$", r"$\frac{1}{2}$ or $\sqrt{2}$ of $10^{6}$"),
        (r"A$\beta$42 at $p<0.05$", "Aβ42 at p<0.05"),
        (
            "**Bold** [link](https://example.org)\nand `code` &amp; 5[^1]\n\n[^1]: Note",
            "Bold link and code & 5[1] [1] Note",
        ),
        ("- 1\n- 2\n\n| 3 | 4 |\n|---|---|\n| 5 | 6 |", "1 2 3 4 5 6"),
        ("---", ""),
    ],
)
def test_a_number_means_what_it_meant(typed, plain):
    assert plain_words(typed) == plain
