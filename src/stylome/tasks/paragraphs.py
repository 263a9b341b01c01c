"""One document as its paragraphs."""

import re

from stylome.corpus import Corpus, Texts, as_corpus
from stylome.errors import StylomeError
from stylome.text.normal import normalized

_BLANK_LINE = re.compile(r"\n\s*\n")
# No margin and no verse makes a line this long.
_FLOWING = 150


def paragraphs_of(text: str) -> list[str]:
    """Blank lines part paragraphs. So do line breaks in flowing prose, and in a text with no blank line."""
    blocks = _BLANK_LINE.split(normalized(text))
    paragraphs: list[str] = []
    for block in blocks:
        lines = block.split("\n")
        paragraphs += lines if len(blocks) == 1 or max(map(len, lines)) > _FLOWING else [block]
    return [paragraph.strip() for paragraph in paragraphs if paragraph.strip()]


def only_document(document: str | Texts) -> Corpus:
    corpus = as_corpus([document] if isinstance(document, str) else document)
    if len(corpus) != 1:
        named = f" ({', '.join(corpus.ids[:3])}{', ...' * (len(corpus) > 3)})" if len(corpus) else ""
        raise StylomeError(f"This takes one document, and there are {len(corpus):,}{named}. Give just one.")
    return corpus
