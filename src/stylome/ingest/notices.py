"""What reading had to say, cut to a length that a person will read."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from stylome.corpus import Notice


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
