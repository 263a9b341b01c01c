"""Results and progress as a person sees them in a terminal."""

import re
import sys
import threading
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from stylome.progress import Watcher
from stylome.results import Result, Table, format_cell

if TYPE_CHECKING:
    from rich.progress import Progress

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """The text without the control characters that would let it drive the terminal."""
    return _CONTROLS.sub("\ufffd", text)


def show(result: Result | Sequence[str | Table]) -> None:
    from rich.console import Console

    console = Console(markup=False, highlight=False, emoji=False, width=None if sys.stdout.isatty() else 120)
    for part in result.summary() if isinstance(result, Result) else result:
        if isinstance(part, str):
            console.print(printable(part), soft_wrap=not console.is_terminal)
        else:
            console.print(_drawn(part))


def _drawn(table: Table) -> Any:
    from rich import box
    from rich.padding import Padding
    from rich.table import Table as RichTable

    drawn = RichTable(
        title=printable(table.title) or None,
        title_justify="left",
        title_style="bold",
        box=box.SIMPLE_HEAD,
        show_edge=False,
        min_width=min(len(table.title), 78),
    )
    for number, column in enumerate(table.columns):
        is_text = any(isinstance(row[number], str) for row in table.rows)
        drawn.add_column(printable(column), justify="left" if is_text else "right", overflow="fold")
    for row in table.rows:
        drawn.add_row(*(printable(format_cell(cell)) for cell in row))
    return Padding(drawn, (1, 0, 1, 0), expand=False)


class TerminalWatcher(Watcher):
    """Bars on standard error while it is a terminal, and notes there always."""

    def __init__(self) -> None:
        self._bars: Progress | None = None
        self._lock = threading.Lock()

    def begin(self, title: str, total: int | None) -> Any:
        if not sys.stderr.isatty():
            return None
        from rich.console import Console
        from rich.markup import escape
        from rich.progress import Progress

        with self._lock:
            if self._bars is None:
                self._bars = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
                self._bars.start()
            return self._bars.add_task(escape(printable(title)), total=total)

    def advance(self, handle: Any, steps: int) -> None:
        if self._bars:
            self._bars.advance(handle, steps)

    def end(self, handle: Any) -> None:
        with self._lock:
            if self._bars:
                self._bars.remove_task(handle)
                if not self._bars.tasks:
                    self._bars.stop()
                    self._bars = None

    def note(self, message: str) -> None:
        print(printable(message), file=sys.stderr)
