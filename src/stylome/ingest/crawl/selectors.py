"""CSS selectors that might find an element's counterpart on every page of a site."""

import re

from lxml.html import HtmlElement

_NAME = re.compile(r"[A-Za-z_][A-Za-z_-]*\d?[A-Za-z_-]*")
_VARYING = re.compile(
    r"(odd|even|alt|first|last|active|clearfix|(bg|row|post|msg|p)[-_]?\d)$|(tag|category)-"
)
_LANDMARKS = {"article", "main", "header", "footer", "aside", "time", "address", "h1"}


def step(element: HtmlElement, with_id: bool = False) -> str:
    """The tag with its first class that is not particular to one page."""
    tag = element.tag if element.tag.isalnum() or _NAME.fullmatch(element.tag) else "*"
    if tag == "body":
        return tag
    for name in element.get("class", "").split():
        if _NAME.fullmatch(name) and not _VARYING.match(name):
            return f"{tag}.{name}"
    for attribute in ("itemprop", "rel"):
        if _NAME.fullmatch(value := element.get(attribute, "")):
            return f"{tag}[{attribute}={value}]"
    name = element.get("id", "")
    return f"{tag}#{name}" if with_id and _NAME.fullmatch(name) and not re.search(r"\d", name) else tag


def _path(element: HtmlElement) -> list[HtmlElement]:
    return [*reversed(list(element.iterancestors())), element][1:]


def shape(element: HtmlElement) -> str:
    """The same for the entries of a listing, or the posts of a thread."""
    return " > ".join(step(node, with_id=node.tag in ("div", "td", "table")) for node in _path(element))


def selectors(element: HtmlElement) -> list[str]:
    """The most readable first."""
    path = _path(element)
    if not path:
        return []
    found = []
    for with_id in (True, False):
        steps = [step(node, with_id) for node in path]
        named = [at for at, name in enumerate(steps) if not name.isalnum() or name in _LANDMARKS]
        start = named[-2] if len(named) > 1 else 0
        placed = [
            f"{name}{_position(node)}" if name.isalnum() else name
            for name, node in zip(steps, path, strict=True)
        ]
        found += [steps[start:], steps, [*steps[start:-1], steps[-1] + _position(element)], placed[start:]]
    found.append([step(node).partition(".")[0] + _position(node) for node in path])
    return list(dict.fromkeys(" > ".join(steps) for steps in found))


def _position(element: HtmlElement) -> str:
    earlier = sum(1 for _ in element.itersiblings(element.tag, preceding=True))
    alone = not earlier and next(element.itersiblings(element.tag), None) is None
    return "" if alone else f":nth-of-type({earlier + 1})"
