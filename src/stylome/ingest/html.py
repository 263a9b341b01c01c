"""HTML into the writer's own text, with its spacing, and counts of its formatting."""

import re

from lxml import etree, html

from stylome.errors import StylomeError
from stylome.ingest import limits
from stylome.ingest.document import Document
from stylome.ingest.prose import Prose

_BLOCKS = frozenset(
    "p div section article main header h1 h2 h3 h4 h5 h6 ul ol dl table pre hr body center details figure "
    "form fieldset".split()
)
_LINES = frozenset("li dt dd tr caption summary".split())
_UNSEEN = frozenset(
    "head title script style noscript template svg math iframe object canvas video audio select textarea "
    "button rt rp".split()
)
_OMITTED = {
    "blockquote": "block quotations",
    **dict.fromkeys("nav footer aside menu dialog address figcaption del".split(), "boilerplate"),
}
_COUNTED = {
    **dict.fromkeys(("b", "strong"), "bold"),
    **dict.fromkeys(("i", "em"), "italic"),
    **dict.fromkeys(("ul", "ol", "dl"), "lists"),
    **dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6"), "headings"),
}
# By `epub:type` or its ARIA role.
_NOTES = re.compile(r"\b(?:(?:foot|end|rear)notes?|noteref|backlink|pagebreak)\b")
_NOTE_MARK = re.compile(r"\s*[\[(]?(?:\d{1,4}|[*†‡§]+|[a-z]|[ivx]+)[\])]?\s*")
_HIDDEN_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_STYLES = {
    "bold": re.compile(r"font-weight\s*:\s*(bold|[6-9]00)"),
    "italic": re.compile(r"font-style\s*:\s*italic"),
}


def parse_html(markup: str) -> html.HtmlElement:
    parser = html.HTMLParser(encoding="utf-8", huge_tree=True, remove_pis=True)
    root = etree.fromstring(markup.encode(errors="replace"), parser)
    if root is None:
        return html.Element("html")
    depth = 0
    for event, _ in etree.iterwalk(root, ("start", "end")):
        depth += 1 if event == "start" else -1
        if depth > limits.NESTING:
            raise StylomeError(f"its tags nest deeper than the limit of {limits.NESTING}. Save it as text.")
    return root


def html_document(markup: str | html.HtmlElement) -> Document:
    """The text of one element or fragment, without block quotations, code listings or navigation.

    `columns` holds the counts of bold, italic, links, lists and headings; `removed`, what was left out.
    """
    prose = Prose()
    _write_children(parse_html(markup) if isinstance(markup, str) else markup, prose)
    return prose.document()


def _write_children(element: html.HtmlElement, prose: Prose) -> None:
    prose.write(element.text)
    for child in element:
        if isinstance(child.tag, str) and not is_unseen(child):
            _write(child, prose)
        prose.write(child.tail)


def is_unseen(element: html.HtmlElement) -> bool:
    return (
        element.tag in _UNSEEN
        or element.get("hidden") is not None
        or bool(_HIDDEN_STYLE.search(element.get("style", "")))
    )


def _is_note(element: html.HtmlElement) -> bool:
    """A note, a page number, or a note's mark: labelled so, or a raised or bracketed link to a place."""
    if _NOTES.search(f"{element.get('epub:type')} {element.get('role')}"):
        return True
    if element.tag != "a" or "#" not in element.get("href", ""):
        return False
    text = element.text_content()
    is_raised = element.getparent().tag == "sup" or element.find(".//sup") is not None
    return bool(_NOTE_MARK.fullmatch(text)) and (is_raised or not text.strip().isalnum())


def _write(element: html.HtmlElement, prose: Prose) -> None:
    tag = element.tag
    is_code = tag == "pre" and (element.find("code") is not None or element.find("span[@class]") is not None)
    if what := "code listings" if is_code else "notes" if _is_note(element) else _OMITTED.get(tag):
        prose.omit(what, " ".join(element.itertext()))
        if tag not in ("del", "a", "span", "sup"):
            prose.end_paragraph()
        return
    _count(element, prose)
    _separate(element, prose)
    if tag == "br":
        prose.end_line()
    elif tag == "pre":
        for line in "".join(element.itertext()).splitlines():
            prose.write(line)
            prose.end_line()
    else:
        _write_children(element, prose)
    _separate(element, prose)
    if tag in ("td", "th"):
        prose.write("\n")


def _separate(element: html.HtmlElement, prose: Prose) -> None:
    if element.tag in _BLOCKS:
        prose.end_paragraph()
    elif element.tag in _LINES:
        prose.end_line(even_empty=False)


def _count(element: html.HtmlElement, prose: Prose) -> None:
    if element.tag in _COUNTED:
        prose.counts[_COUNTED[element.tag]] += 1
    elif element.tag == "a" and not element.get("href", "#").startswith("#"):
        prose.counts["links"] += 1
    elif style := element.get("style"):
        for name, pattern in _STYLES.items():
            prose.counts[name] += bool(pattern.search(style))
