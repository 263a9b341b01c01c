"""What `contrast` returns."""

from collections.abc import Sequence
from dataclasses import asdict, astuple, dataclass, field
from pathlib import Path
from typing import Any

from stylome.results import Table, counted
from stylome.saving import replacing
from stylome.tasks.classic.files import Place, make_folder, write_wordlist
from stylome.tasks.headlined import Headlined

QUESTIONED = "questioned"
_SHOWN_WORDS = 15


@dataclass(frozen=True)
class Word:
    """`a` and `b` are the shares of each set's segments that hold it. A `marker` passes the threshold."""

    word: str
    zeta: float
    a: float
    b: float
    count: int
    marker: bool


@dataclass(frozen=True)
class Segment:
    """A point of the markers plot. `side` is "A", "B" or "questioned".

    `markers` and `antimarkers` are the percentages of A's preferred and avoided words that it holds.
    `nearer` is the set that it lies nearer to: for a segment of A or B, by words chosen without its text.
    """

    id: str
    label: str
    side: str
    markers: float
    antimarkers: float
    nearer: str | None


@dataclass(repr=False)
class Contrast(Headlined):
    """`words` run from A's most preferred to its most avoided. `names` are those of A and B."""

    names: tuple[str, str]
    words: list[Word]
    segments: list[Segment]
    cautions: list[str] = field(default_factory=list)
    settings: dict[str, Any] = field(default_factory=dict)

    @property
    def preferred(self) -> list[Word]:
        return [one for one in self.words if one.marker and one.zeta > 0]

    @property
    def avoided(self) -> list[Word]:
        return [one for one in reversed(self.words) if one.marker and one.zeta < 0]

    @property
    def held_out_accuracy(self) -> float | None:
        """The share of held-out segments that lie nearer their own set, as a mean over the two sets."""
        sides = [
            [one.nearer == side for one in self.segments if one.side == side and one.nearer] for side in "AB"
        ]
        return sum(sum(own) / len(own) for own in sides) / 2 if all(sides) else None

    @property
    def headline(self) -> str:
        return (
            f"Against {self.names[1]}, {self.names[0]} prefers {counted(len(self.preferred), 'word')} "
            f"and avoids {len(self.avoided):,}."
        )

    @property
    def trust(self) -> str:
        if (accuracy := self.held_out_accuracy) is None:
            return "Any two sets have some such words, and these could not be tested on texts held out."
        return (
            f"With words chosen without their own text, {accuracy:.0%} of segments lie nearer their own set; "
            "chance gives 50%."
        )

    def data(self) -> list[dict[str, Any]]:
        return list(map(asdict, self.words))

    def table(self) -> Table:
        return Table("", list(Word.__annotations__), list(map(astuple, self.words)))

    def segments_table(self) -> Table:
        return Table("", list(Segment.__annotations__), list(map(astuple, self.segments)))

    def lists(self, most: int) -> list[Table]:
        """The first of each set's own words."""
        return [
            Table(
                f"Preferred by {name}",
                ["Word", "Zeta", "Of A's segments", "Of B's segments"],
                [(one.word, one.zeta, f"{one.a:.0%}", f"{one.b:.0%}") for one in words[:most]],
            )
            for name, words in zip(self.names, (self.preferred, self.avoided), strict=True)
            if words
        ]

    def placed(self) -> Table:
        """For each questioned text, how many of its segments lie nearer each set."""
        texts: dict[str, list[str | None]] = {}
        for one in self.segments:
            if one.side == QUESTIONED:
                texts.setdefault(one.label, []).append(one.nearer)
        rows = [(label, len(own), own.count("A"), own.count("B")) for label, own in texts.items()]
        columns = ["Text", "Segments", *(f"Nearer {name}" for name in self.names)]
        return Table("Questioned texts", columns, rows)

    def summary(self) -> Sequence[str | Table]:
        placed = self.placed()
        nearness = [placed, "Nearness is not authorship: a text by anyone else is nearer one set too."]
        return [
            f"{self.headline} Segments have {self.settings['segment']:,} words. {self.trust}",
            *self.cautions,
            *self.lists(_SHOWN_WORDS),
            *(nearness if placed.rows else []),  # type: ignore[list-item]
        ]

    def write(self, folder: Place) -> None:
        """Write stylo's `words_preferred.txt` and `words_avoided.txt`, and `segments.csv`."""
        make_folder(folder)
        apostrophe = "^" if self.settings["tokens"] == "stylo" else "'"  # As stylo writes a contraction.
        for name, words in (("preferred", self.preferred), ("avoided", self.avoided)):
            write_wordlist(
                [one.word.replace("'", apostrophe) for one in words], Path(folder, f"words_{name}.txt")
            )
        with replacing(Path(folder, "segments.csv")) as draft:
            draft.write_text(self.segments_table().to_csv(), "utf-8", "replace", newline="")
