"""CoNLL-U files: the text, with another tool's tags and trees kept beside it."""

import re
import unicodedata
from collections.abc import Iterator

from stylome.errors import StylomeError

_NEW_DOCUMENT = re.compile(r"#\s*newdoc(?:[ _]id\s*=\s*(.*))?\s*$")
_WORD_NUMBER = re.compile(r"[0-9]{1,6}([-.][0-9]{1,6})?")
_HEAD = re.compile(r"_|[0-9]{1,6}")
_FIELDS = 10
_ESCAPED = {"s": " ", "t": "\t", "r": "\r", "n": "\n", "p": "|", "\\": "\\"}
_ESCAPE = re.compile(r"\\([strnp\\]|u[0-9A-Fa-f]{4})")


def documents(content: str, source: str) -> list[tuple[str | None, str, str]]:
    """The id (if it has one), text and annotation of each document in a file."""
    found: list[tuple[str | None, list[str], list[str]]] = [(None, [], [])]
    for comments, words in _sentences(content, source):
        for comment in comments:
            if new := _NEW_DOCUMENT.match(comment):
                found.append((new[1] and new[1].strip(), [], []))
        _, texts, annotations = found[-1]
        if texts and any(comment.lstrip("# ").startswith("newpar") for comment in comments):
            texts[-1] = texts[-1].rstrip() + "\n\n"
        if words:
            texts.append(_text_of(words))
            annotations.append("".join("\t".join([*word[:8], "_", "_\n"]) for word in words))
    return [(name, "".join(texts).strip(), "\n".join(own)) for name, texts, own in found if texts]


def _sentences(content: str, source: str) -> Iterator[tuple[list[str], list[list[str]]]]:
    comments: list[str] = []
    words: list[list[str]] = []
    lines = re.split("\r\n?|\n", unicodedata.normalize("NFC", content).lstrip("\ufeff"))
    for number, line in enumerate([*lines, ""], 1):
        if line.startswith("#"):
            comments.append(line)
        elif not line.strip():
            yield comments, words
            comments, words = [], []
        else:
            fields = line.rstrip().split("\t")
            if not (
                len(fields) == _FIELDS and _WORD_NUMBER.fullmatch(fields[0]) and _HEAD.fullmatch(fields[6])
            ):
                raise StylomeError(
                    f"Line {number} of {source} is not CoNLL-U, in which a word has ten fields between tabs, "
                    "the first and seventh of them numbers. Export the file again."
                )
            if "." not in fields[0]:  # An empty node is not in the text.
                words.append(fields)


def _text_of(words: list[list[str]]) -> str:
    pieces, covered = [], 0
    for number, form, *_, notes in words:
        first, _dash, last = number.partition("-")
        if int(first) > covered:
            misc = dict(note.partition("=")[::2] for note in notes.split("|"))
            after = misc.get("SpacesAfter", "" if misc.get("SpaceAfter") == "No" else " ")
            pieces += [_spaces(misc.get("SpacesBefore", "")), form, _spaces(after)]
            covered = int(last or 0)
    return "".join(pieces)


def _spaces(escaped: str) -> str:
    text = _ESCAPE.sub(lambda found: _ESCAPED.get(found[1]) or chr(int(found[1][1:], 16)), escaped)
    return text.replace("\r\n", "\n")
