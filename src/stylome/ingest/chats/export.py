"""What the description of a chat format is given, and what it yields."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from types import SimpleNamespace
from typing import IO, Any

from stylome.errors import StylomeError
from stylome.ingest.decoding import decoded, lines_of, text_stream, whole
from stylome.ingest.files import Entry, Opener, blaming
from stylome.ingest.options import Options

SYSTEM = "system lines"
MEDIA = "media placeholders"
FORWARDS = "forwarded messages"
RETWEETS = "retweets"
BOTS = "bots' messages"
QUOTATIONS = "quotations"
CODE = "code listings"

_SCRIPT_PREFIX = re.compile(r"\Awindow\.[\w.]+ *= *")


@dataclass(slots=True)
class Message:
    text: str | None
    author: str | None = None
    date: str | None = None
    chat: str | None = None
    account: str | None = None
    """The platform's id of the sender, which tells namesakes apart."""
    foreign: str | None = None
    """What it is, if the sender did not write it: SYSTEM, MEDIA and so on."""
    by_owner: bool = False
    """Written by whoever made the export, whom the file may not name."""
    date_as_written: str | None = None
    """A date that could not be read."""


@dataclass
class Export:
    """One file of an export. Each method reads it from the start, in bounded memory."""

    file: IO[bytes]
    start: str
    entry: Entry
    opener: Opener
    options: Options

    def __post_init__(self) -> None:
        self._stream: IO[str] | None = None

    def text(self, declared: str | None = None) -> IO[str]:
        self._stream = self._stream or text_stream(self.file, self.options.encoding or declared)
        self._stream.seek(0)
        if self._stream.read(1) != "\ufeff":
            self._stream.seek(0)
        return self._stream

    def lines(self) -> Iterator[str]:
        return (line.rstrip("\n") for line in lines_of(self.text()))

    def objects(self, *paths: str, chat: str = "") -> Iterator[tuple[dict[str, Any], str | None]]:
        """The JSON objects at any of ijson's `paths`, each with the last value of `chat` beside their list.

        With no path, they are the items of an array, of a key `messages`, or of JSON Lines.
        """
        import ijson

        stream = self.text()
        if prefix := _SCRIPT_PREFIX.match(self.start):
            stream.read(prefix.end())
        if not paths:
            is_wrapped = re.search(r'"messages"\s*:\s*\[', self.start)
            paths = ("item" if prefix or self.start[0] == "[" else "messages.item" if is_wrapped else "",)
        chat_paths = {path.removesuffix("messages.item") + chat for path in paths if chat}
        name = None

        def events() -> Iterator[tuple[str, str, Any]]:
            nonlocal name
            utf8 = SimpleNamespace(read=lambda size: stream.read(size).encode())
            for event in ijson.parse(utf8, multiple_values=True):
                if event[0] in chat_paths:
                    name = event[2]
                for other in others:
                    if event[0].startswith(other):
                        event = (paths[0] + event[0][len(other) :], *event[1:])
                yield event

        others = paths[1:]
        try:
            yield from ((item, name) for item in ijson.items(events(), paths[0]) if isinstance(item, dict))
        except ijson.JSONError as error:
            cause = str(error).partition("\n")[0].rstrip(". ")
            raise StylomeError(f"it is not valid JSON ({cause}). Export it again.") from error

    def beside(self, name: str) -> Any:
        """The JSON of another file of the export, such as its list of users; None if it is not there."""
        entry = self.entry.relative(name, self.options.confined)
        if entry is None:
            return None
        if entry.source not in self.opener.parsed:
            self.opener.parsed[entry.source] = None
            if self.opener.holds(entry):
                with blaming(entry.source), self.opener.open(entry) as file:
                    text = _SCRIPT_PREFIX.sub("", decoded(whole(file), self.options.encoding))
                    self.opener.parsed[entry.source] = json.loads(text)
        return self.opener.parsed[entry.source]


def unix_time(value: Any) -> str | None:
    """From seconds or milliseconds: 10**11 of them is the year 5138 or 1973."""
    try:
        count = int(float(value))
        return datetime.fromtimestamp(count // 1000 if count > 10**11 else count, UTC).isoformat()
    except (TypeError, ValueError, OverflowError, OSError):
        return None
