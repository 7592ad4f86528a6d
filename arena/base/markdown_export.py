"""Prose as standard Markdown, so that another program shows what Crux's own pages do.

No HTML or image in it will load, apart from raised and lowered text.
"""

import re
from collections.abc import Iterator, Sequence
from textwrap import indent

from markdown_it.tree import SyntaxTreeNode

from arena.base import markup
from arena.base.refusals import Refusal

MARKS = re.compile(r"[\\`*_\[\]<&~]")
FIRST_MARK = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[>#]|[-+=]+(?: |$)))", re.MULTILINE)
AROUND = {"em": "*", "strong": "**", "s": "~~"}


def escaped(text: str) -> str:
    """One line of plain words."""
    return FIRST_MARK.sub(r"\1\\", MARKS.sub(r"\\\g<0>", " ".join(text.split())))


def standard(text: str) -> str:
    try:
        return _blocks(SyntaxTreeNode(markup.parse(text)).children)
    except Refusal:
        return _fenced(text)


def _blocks(nodes: Sequence[SyntaxTreeNode]) -> str:
    return "\n\n".join(map(_block, nodes))


def _block(node: SyntaxTreeNode) -> str:
    match node.type:
        case "paragraph":
            return FIRST_MARK.sub(r"\1\\", _words(node))
        case "heading":
            return f"{node.markup} {_words(node)}"
        case "blockquote":
            return indent(_blocks(node.children), "> ", lambda _: True)
        case "bullet_list" | "ordered_list":
            return "\n".join(map(_item, node.children))
        case "footnote_reference":
            # A report holds many texts, whose notes would share their numbers.
            return f"<sup>\\[{escaped(node.meta['label'])}\\]</sup> {_blocks(node.children)}"
        case "table":
            return "\n".join(_rows(node))
        case "math_block":
            return f"$$\n{_inert(node.content.strip())}\n$$"
        case "hr":
            return "***"
    return _fenced(node.content)


def _item(node: SyntaxTreeNode) -> str:
    mark = f"{node.info}{node.markup} "
    is_tight = all(child.hidden for child in node.children if child.type == "paragraph")
    inner = ("\n" if is_tight else "\n\n").join(map(_block, node.children))
    return mark + indent(inner, " " * len(mark)).lstrip(" ")


def _rows(table: SyntaxTreeNode) -> Iterator[str]:
    for number, row in enumerate(row for part in table.children for row in part.children):
        cells = (_words(cell).replace("|", "\\|") for cell in row.children)
        yield f"| {' | '.join(cells)} |"
        if not number:
            yield "|" + "---|" * len(row.children)


def _fenced(code: str) -> str:
    fence = _longer_than_any_in(code) + "``"
    return f"{fence}\n{code.rstrip()}\n{fence}"


def _longer_than_any_in(code: str) -> str:
    return "`" + max(re.findall("`+", code), key=len, default="")


def _inert(latex: str) -> str:
    """For a program that knows no maths. LaTeX ignores the space."""
    return re.sub(r"<(?=[A-Za-z/!?])|!(?=\[)", r"\g<0> ", " ".join(latex.replace("`", "'").split()))


def _words(node: SyntaxTreeNode) -> str:
    inner = "".join(map(_words, node.children))
    match node.type:
        case "text":
            return re.sub(r"\$|!$", r"\\\g<0>", MARKS.sub(r"\\\g<0>", node.content))
        case "softbreak" | "hardbreak":
            return "  \n"
        case "code_inline":
            ticks = _longer_than_any_in(node.content)
            space = " " * (len(ticks) > 1)
            return f"{ticks}{space}{node.content}{space}{ticks}"
        case "math_inline":
            return f"${_inert(node.content)}$"
        case "math_inline_double":
            return f"$${_inert(node.content)}$$"
        case "link":
            return f"[{inner}](<{node.attrs['href']}>)"
        case "sup" | "sub":
            return f"<{node.type}>{inner}</{node.type}>"
        case "footnote_ref":
            return f"<sup>\\[{escaped(node.meta['label'])}\\]</sup>"
    return AROUND.get(node.type, "") + inner + AROUND.get(node.type, "")
