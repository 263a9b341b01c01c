"""Rich Text Format."""

import re
from collections.abc import Iterator
from typing import IO

from striprtf.striprtf import remove_pict_groups, rtf_to_text, specialchars

from stylome.errors import StylomeError
from stylome.ingest.decoding import decoded, whole
from stylome.ingest.document import Document
from stylome.ingest.formats.office import meant
from stylome.ingest.options import Options
from stylome.ingest.prose import typed_text

_LINE = re.compile(r"(?<!\\)\\line\b ?")
_LINE_SEPARATOR = "\u2028"
_PAGE = re.compile(r"\\ansicpg\d+")
_PROPERTY = re.compile(r"\{\\(author|title) ([^{}]*)\}")
_FIELD_CODE = re.compile(r"\{\\\*\\fldinst\b[^{}]*(\{[^{}]*\}[^{}]*)*\}")
_RUBY = re.compile(r"\\\\s\\\\(?:up|do) ?\d+\([^)]{0,2000}\)[^,;]{0,500}[,;]([^)]{0,2000})\)")
_UNSEEN = re.compile(r"\\(?:deleted|v)(?![a-z0])")
_TOKEN = re.compile(r"\\([a-zA-Z]+)(-?\d+)? ?|\\'..|\\.|[{}]|[^\\{}]+", re.DOTALL)
_COUNTED = {"bold": r"\\b(?![a-z0])", "italic": r"\\i(?![a-z0])", "links": "HYPERLINK"}


def read_rtf(file: IO[bytes], options: Options) -> Iterator[Document]:
    encoding = options.encoding or "cp1252"
    source = decoded(whole(file), options.encoding).lstrip()
    if not source.startswith(r"{\rtf"):
        raise StylomeError("it does not start as RTF does. Give it the suffix of its real format.")
    if _UNSEEN.search(source):
        source = "".join(_visible(remove_pict_groups(source)))
    header = r"{\rtf1" + "".join(_PAGE.findall(source)[:1]) + " "
    stated = {name: _text(header + value + "}", encoding) for name, value in _PROPERTY.findall(source)}
    # striprtf gives the same character for the end of a line and of a paragraph, and prints links' addresses.
    text = _text(_FIELD_CODE.sub(_ruby_base, _LINE.sub(_LINE_SEPARATOR, source)), encoding)
    counts = {
        name: len(re.findall(pattern, source.partition(r"\pard")[2])) for name, pattern in _COUNTED.items()
    }
    yield Document(
        typed_text(paragraph.replace(_LINE_SEPARATOR, "\n") for paragraph in text.split("\n")),
        columns={**counts, "title": stated.get("title")},
        saved_by=meant(stated.get("author")),
    )


def _ruby_base(code: re.Match[str]) -> str:
    """Ruby is an equation field, which has no result: its code sets the reading over the base."""
    ruby = _RUBY.search(code[0])
    return "{" + re.sub("[{}]", "{}", ruby[1]) + "}" if ruby else ""


def _visible(source: str) -> Iterator[str]:
    """The tokens less tracked deletions and hidden text. Both are character formats, and end with a group."""
    groups: list[frozenset[str]] = [frozenset()]
    for token in _TOKEN.finditer(source):
        word, is_text = token[1], False
        if token[0] == "{":
            groups.append(groups[-1])
        elif token[0] == "}":
            if len(groups) > 1:
                groups.pop()
        elif word == "plain":
            groups[-1] = frozenset()
        elif word in ("deleted", "v"):
            groups[-1] = groups[-1] - {word} if token[2] == "0" else groups[-1] | {word}
        else:
            is_text = word == "u" or word in specialchars if word else token[0] != r"\*"
        if not (is_text and groups[-1]):
            yield token[0]


def _text(source: str, encoding: str) -> str:
    """RTF writes an emoji as the two halves of a surrogate pair."""
    return rtf_to_text(source, encoding).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
