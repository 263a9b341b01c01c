"""Who wrote a page that stands alone. Its markup often names the publisher, or nobody, as the author."""

import re
from collections.abc import Iterator
from typing import Any

from stylome.ingest.pages import cues
from stylome.ingest.pages.lines import Line, marks
from stylome.ingest.pages.tree import Tree
from stylome.ingest.pages.values import (
    NAME_OR_AFFILIATION,
    fragments,
    joined,
    labelled_value,
    link_marks,
    tidied,
)
from stylome.ingest.signatures import is_name

_META = (("ld:author",), ("author", "dc.creator", "citation_author", "article:author", "parsely-author"))
_PUBLISHER = ("og:site_name", "publisher", "dc.publisher", "application-name")
_NOT_A_PERSON = re.compile(
    r"\b(?:admin\w*|webmaster|redakt\w+|redakce|redac\w+|editorial|staff|team|gmbh|ag|ltd|inc|llc|e\.v|news\w*"
    r"|name|posted|author|autor|by|por|wordpress|joomla|super user)\b"
    r"|[@/{}©]|\w\.(?:com|org|net|[a-z]{2})$|^\W*\d"
)
_LABEL = re.compile(
    r"(?:^|(?<=[\x1f|·•,\d])\s*|(?:posted|written|published|text|geschrieben|veroffentlicht|verfasst|erstellt"
    r"|artikel|beitrag|escrito|publicado|postado|publie|ecrit) )"
    r"(?:by|von|por|par|door|napsala?|(?:aut(?:h?or(?:in|ka|a)?|eur)|texto?)(?=\s*[:\x1f]))\b"
)
_AUTHOR_MARK = re.compile(r"(?<![a-z])(?:author|autor|byline)s?(?![a-z])")
_NAME_PART = re.compile(r"(?:first|other|sur|last|given|family|additional)\W?name")
_ABOVE, _BELOW, _LONGEST_BYLINE = 8, 5, 20


def author_of(
    page: Tree, lines: list[Line], article: list[Line], headline: Line | None, stated: Any
) -> tuple[str | None, Line | None]:
    """The author, and the line that only names them. `stated` is trafilatura's metadata."""
    meta: dict[str, list[str]] = {}
    for tag in page.root.iter("meta"):
        name = tag.get("name") or tag.get("property") or tag.get("itemprop") or ""
        meta.setdefault(name.lower(), []).append(" ".join(tag.get("content", "").split()))
    sites = [name for key in _PUBLISHER for name in meta.get(key, ())]
    publishers = set(map(_letters, sites)) - {""}
    # Hidden markup that repeats the address or a word of the site's name is the publisher's. A blogger's
    # visible byline may well do so.
    brands = publishers | {
        _letters(word) for name in [*sites, stated.hostname or ""] for word in name.split()
    }
    brands |= set(map(_letters, meta.get("ld:publisher", ())))
    near = _around(lines, article, headline)
    linked, tagged = ([name for key in keys for name in meta.get(key, ())] for keys in _META)
    candidates = (
        (linked, brands),
        *(([_in_full(name, tagged)], publishers) for name in _labelled(near)),
        (tagged, brands),
        (_extracted(stated.author or ""), brands),
        *(([name], publishers) for name in _marked(near)),
    )
    for values, excluded in candidates:
        names = [name for name in map(_name, values) if name and _is_person(name, excluded)]
        if names:
            author = " & ".join(dict.fromkeys(names))
            return author, next((line for line in near if names[0] in line.text and line in article), None)
    return None, None


def _extracted(author: str) -> list[str]:
    """trafilatura cuts at punctuation, so that an address or "v1.2, Aug 2022" becomes several lone words."""
    names = author.split("; ")
    return names if len(names) == 1 or all(" " in name for name in names) else []


def _around(lines: list[Line], article: list[Line], headline: Line | None) -> list[Line]:
    """The short lines about the headline and the article's start and end, nearest first."""
    if not article:
        return []
    prose = [line.number for line in article if line.is_prose and line.is_sentence] or [article[0].number]
    top = (headline or article[0]).number
    numbers = [
        *range(top, top + _ABOVE),
        *range(prose[0], prose[0] - _ABOVE, -1),
        *range(top, top - _BELOW, -1),
        *range(prose[-1], prose[-1] + _BELOW),
    ]
    short = {
        line.number: line
        for line in lines
        if line.words < _LONGEST_BYLINE and not line.is_sentence and line is not headline
    }
    return [short[number] for number in dict.fromkeys(numbers) if number in short]


def _labelled(lines: list[Line]) -> Iterator[str]:
    """Names after "By". It also opens headings and verse, so the name or its line must look the part."""
    for line in lines:
        text = joined(line.pieces)
        label = _LABEL.search(cues.plain(text))
        if not label or cues.NOT_WRITER.search(cues.plain(text[: label.end()])):
            continue
        name = _name(labelled_value(text[label.end() :]) or "")
        is_set_off = any(
            piece.parent is not line.block and piece.text.strip() == name for piece in line.shown
        )
        is_byline = is_set_off or line.is_dated or _AUTHOR_MARK.search(marks(line.block))
        if name and (is_byline or (" " in name and all(map(is_name, name.split(" & "))))):
            yield name


def _in_full(name: str, stated: list[str]) -> str:
    return next((full for full in stated if name in full.split()), name)


def _marked(lines: list[Line]) -> Iterator[str]:
    for line in lines:
        if len(line.shown) > 1 and _AUTHOR_MARK.search(marks(line.block)) and _is_in_parts(line):
            yield " ".join(line.text.split())
        for piece in line.shown:
            if _AUTHOR_MARK.search(f"{link_marks(piece)} {marks(piece.parent)}"):
                yield from (
                    name for name in fragments(piece.text)[:1] if piece.link is not None or is_name(name)
                )


def _is_in_parts(line: Line) -> bool:
    """Whether the line is one name with an element for each word, as DocBook and hCard write it."""
    return is_name(line.text) and all(_NAME_PART.search(marks(piece.parent)) for piece in line.shown)


def _name(value: str) -> str | None:
    return tidied("author", value.replace(NAME_OR_AFFILIATION, " & ")) if value else None


def _is_person(name: str, publishers: set[str]) -> bool:
    letters = _letters(name)
    is_long = max(len(one.split()) for one in re.split(" & |, ", name)) > 5
    return bool(letters) and not (letters in publishers or is_long or _NOT_A_PERSON.search(cues.plain(name)))


def _letters(name: str) -> str:
    return re.sub(r"^the |\.\w{2,3}$|[\W_]", "", cues.plain(name))
