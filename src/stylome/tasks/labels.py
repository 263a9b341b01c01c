"""Short names for texts, as a figure shows them."""

import re
from collections import Counter

from stylome.corpus import Corpus
from stylome.ingest.formats import FORMATS, split_name

SAMPLE_MARK = "#"
_SAMPLE = re.compile(rf"(.*?)({SAMPLE_MARK}\d+)?", re.DOTALL)


def labels_of(corpus: Corpus) -> list[str]:
    """A file's stem, or a row's author and title. Texts that would share a label keep their ids."""
    titles = corpus.columns.get("title") or corpus.columns.get("work") or [None] * len(corpus)
    labels = [
        " ".join(_label(name, "" if author is None else str(author), title).split())
        for name, author, title in zip(corpus.ids, corpus.authors, titles, strict=True)
    ]
    uses = Counter(labels)
    return [
        label if label and uses[label] == 1 else name for label, name in zip(labels, corpus.ids, strict=True)
    ]


def _label(name: str, author: str, title: object) -> str:
    name, sample = _SAMPLE.fullmatch(name).groups("")  # type: ignore[union-attr]
    stem, suffix = split_name(name)
    file, _, place = name.rpartition(":")
    if suffix in FORMATS:
        name, title = stem, None
    elif split_name(file)[1] in FORMATS:
        name = f"{split_name(file)[0]}:{place}"
    if author and name.casefold().startswith(author.casefold()):
        return name + sample
    if title:
        return f"{author}: {title}{sample}" if author else f"{title}{sample}"
    return f"{author}_{name}{sample}" if author else name + sample
