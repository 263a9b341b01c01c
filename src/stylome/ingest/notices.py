"""What reading had to say, cut to a length that a person will read."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Self

from stylome.corpus import Notice
from stylome.results import counted


@dataclass(frozen=True)
class Removal(Notice):
    """Words that cleaning took out of one document, or out of one chat."""

    what: str
    words: int

    @classmethod
    def of(cls, name: str, what: str, words: int) -> Self:
        return cls("removed", name, f"Removed from {name}: {what}, {counted(words, 'word')}.", what, words)


def abridged(notices: Iterable[Notice], most: int, remedy: str) -> Iterator[str]:
    """The first messages of each kind, and how to see the rest. Every unreadable file is named."""
    by_kind = defaultdict(list)
    for notice in notices:
        by_kind[notice.kind].append(notice.message)
    for kind, messages in by_kind.items():
        shown = messages if kind == "unreadable" else messages[:most]
        yield from shown
        if len(shown) < len(messages):
            yield f"... and {len(messages) - len(shown):,} more like that: {remedy}."
