"""The tables of docs/discrepancies.md, for the report."""

from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode


def _text(node: SyntaxTreeNode) -> str:
    return "".join(leaf.content for leaf in node.walk() if not leaf.children and leaf.type != "inline")


def discrepancies(page: str) -> dict[str, list[dict[str, str]]]:
    """Each table's rows, under its heading."""
    tree = SyntaxTreeNode(MarkdownIt().enable("table").parse(Path(page).read_text("utf-8")))
    tables, heading = {}, ""
    for node in tree.children:
        if node.type == "heading":
            heading = _text(node)
        elif node.type == "table":
            head, *rows = ([_text(cell) for cell in row.children] for row in node.walk() if row.type == "tr")
            tables[heading] = [dict(zip(head, row, strict=True)) for row in rows]
    return tables
