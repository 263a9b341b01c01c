"""R stylo's `table_with_frequencies.txt` and `wordlist.txt`."""

import csv
import io
import math
import os
import unicodedata
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from stylome.corpus import Corpus, author_name
from stylome.errors import StylomeError
from stylome.ingest.decoding import decoded
from stylome.ingest.files import blaming
from stylome.saving import replacing
from stylome.tasks.classic.counts import FREQUENCIES
from stylome.tasks.classic.tokens import kind_of

if TYPE_CHECKING:
    from stylome.tasks.classic.frequencies import FrequencyTable

TABLE, WORDLIST = "table_with_frequencies.txt", "wordlist.txt"
_WORDLIST_HEAD = "# One word a line. To drop one, delete it or put # before it.\n"
_LONGEST_LINE = 1 << 22

Place = str | os.PathLike[str]


def read_wordlist(path: Place) -> list[str]:
    """One word a line. A line that starts with # is left out; \\# is the token #."""
    lines = _text(path).splitlines()
    # A space at either end of a character n-gram is one of its characters.
    if not kind_of([line for line in lines if line and line[0] != "#"]).startswith("c"):
        lines = [line.strip() for line in lines]
    words = [line[1:] if line.startswith("\\#") else line for line in lines if line and line[0] != "#"]
    if not words:
        raise StylomeError(f"The word list {path} holds no words. Put one word on each line.")
    return words


def is_frequency_table(path: Place) -> bool:
    """Whether a file opens as stylo's table does: names, then a word and a number for each."""
    if not (Path(path).is_file() and os.access(path, os.R_OK)):
        return False
    with Path(path).open(encoding="utf-8-sig", errors="replace") as file:
        head = [file.readline(_LONGEST_LINE) for _ in range(2)]
    try:
        names, first = _rows("".join(head))
        # A spreadsheet saves it with tabs and no quotes.
        is_table = all(line.lstrip().startswith('"') for line in head) or ("\t" in head[0] and len(names) > 1)
        return is_table and bool(_numbers(first, names))
    except (ValueError, csv.Error):
        return False


def read_frequencies(path: Place) -> Corpus:
    """A corpus with frequencies in place of texts, which the methods that count words take as any other."""
    try:
        names, *rows = _rows(_text(path))
        columns = {row[0]: _numbers(row, names) for row in rows}
        if not columns:
            raise ValueError("it has no rows of words")
    except (ValueError, csv.Error) as error:
        raise StylomeError(
            f"{path} is not a frequency table: {error}. Give stylo's {TABLE}, with a row for each word."
        ) from error
    tables = [dict(zip(columns, own, strict=True)) for own in zip(*columns.values(), strict=True)]
    return Corpus(names, [""] * len(names), list(map(_author_in, names)), {FREQUENCIES: tables})


def stylo_names(corpus: Corpus) -> list[str]:
    """The ids as Author_Title, since a table has no other place for the author."""
    return [
        name if author in (None, _author_in(name)) else f"{str(author).replace('_', '-')}_{name}"
        for name, author in zip(corpus.ids, corpus.authors, strict=True)
    ]


def make_folder(folder: Place) -> None:
    with suppress(OSError):  # Writing the first file then fails, and says why.
        Path(folder).mkdir(parents=True, exist_ok=True)


def write_stylo_files(table: "FrequencyTable", folder: Place) -> None:
    """Write both files into `folder`."""
    make_folder(folder)
    with replacing(Path(folder, TABLE)) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, _R)
        writer.writerow(table.ids)
        for word, row in zip(table.words, table.percentages.T, strict=True):
            writer.writerow([word, *(value or 0 for value in row.tolist())])
    write_wordlist(table.words, Path(folder, WORDLIST))


def write_wordlist(words: list[str], path: Place) -> None:
    with replacing(path) as draft:
        lines = ["\\" * word.startswith("#") + word + "\n" for word in words]
        draft.write_text(_WORDLIST_HEAD + "".join(lines), encoding="utf-8")


class _R(csv.Dialect):
    """What R's `write.table` writes."""

    delimiter, quotechar, escapechar, lineterminator = " ", '"', "\\", "\n"
    doublequote, skipinitialspace, quoting = False, False, csv.QUOTE_NONNUMERIC


def _author_in(name: str) -> str | None:
    return author_name(name.partition("_")[0])


def _text(path: Place) -> str:
    with blaming(os.fspath(path)):
        return unicodedata.normalize("NFC", decoded(Path(path).read_bytes(), None))


def _rows(text: str) -> list[list[str]]:
    delimiter = "\t" if "\t" in text.partition("\n")[0] else " "
    rows = csv.reader(io.StringIO(text, newline=""), _R, delimiter=delimiter, quoting=csv.QUOTE_MINIMAL)
    return [cells for row in rows if (cells := [cell for cell in row if cell])] or [[]]


def _numbers(row: list[str], names: list[str]) -> list[float]:
    if len(row) != len(names) + 1:
        raise ValueError(f"the row of {row[0]!r:.30} has {len(row) - 1} values for {len(names)} texts")
    try:
        numbers = list(map(float, row[1:]))
    except ValueError:
        numbers = [math.nan]
    if not all(0 <= number < math.inf for number in numbers):
        raise ValueError(f"the row of {row[0]!r:.30} has a value that is no frequency")
    return numbers
