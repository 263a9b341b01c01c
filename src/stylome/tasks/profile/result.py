"""What a profiler says of texts."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from stylome.corpus import Corpus, Texts, as_corpus
from stylome.errors import StylomeError
from stylome.results import Result, Table, percent
from stylome.tasks.profile.labels import key_of
from stylome.tasks.profile.validation import CAVEAT, Validation

_SHOWN = 50


@dataclass(frozen=True)
class SelfReference:
    """A sentence in which the writer's grammar shows a gender."""

    gender: str
    word: str
    sentence: str


@dataclass(frozen=True)
class Profile:
    """`label` is None when unsure, and `likeliest` too when the text could not be judged at all.

    `families` holds each one's log-odds for the likeliest label against the next.
    `flagged` is None where no claim was checked. A gender read from grammar has no `probabilities`.
    """

    id: str
    label: Any
    likeliest: Any
    probabilities: dict[str, float]
    reason: str
    families: dict[str, float]
    first_person: list[SelfReference]
    claimed: Any = None
    flagged: bool | None = None

    @property
    def probability(self) -> float | None:
        return self.probabilities.get(str(self.likeliest)) if self.likeliest is not None else None

    @property
    def grammar(self) -> str:
        genders = [one.gender for one in self.first_person]
        return ", ".join(f"{genders.count(gender)} {gender}" for gender in sorted(set(genders)))


@dataclass(repr=False)
class Profiles(Result):
    """`wrong_flags` is the share of the flags to expect wrong; None without flags."""

    documents: list[Profile]
    validation: Validation
    assumed: str
    checks_claims: bool = False
    wrong_flags: float | None = None
    notes: list[str] = field(default_factory=list)

    def __iter__(self) -> Iterator[Profile]:
        return iter(self.documents)

    def __len__(self) -> int:
        return len(self.documents)

    def __getitem__(self, number: int) -> Profile:
        return self.documents[number]

    def __repr__(self) -> str:
        return f"<Profiles: {self.headline}>"

    @property
    def flagged(self) -> list[Profile]:
        """The most strongly contradicted first."""
        flagged = [one for one in self if one.flagged]
        return sorted(flagged, key=lambda one: one.probabilities.get(str(one.claimed), 0))

    @property
    def has_estimates(self) -> bool:
        """Whether the model's weights, and so its record, bear on any text."""
        return any(one.probabilities for one in self)

    @property
    def headline(self) -> str:
        if self.checks_claims:
            checked = sum(one.flagged is not None for one in self)
            if not checked:
                return "No declared label could be checked."
            found = (
                f"The text contradicts the declared label in {len(self.flagged):,} of {checked:,} documents."
            )
            if self.wrong_flags is None:
                return found
            wrong = "all" if self.wrong_flags == 1 else f"about {max(self.wrong_flags, 0.01):.0%}"
            return f"{found} Expect {wrong} of these flags to be wrong: a flag is only a reason to look."
        if len(self) == 1:
            return f"{self[0].id}: {self[0].reason}"
        return f"{sum(one.label is not None for one in self):,} of {len(self):,} texts got a label."

    def keep(self, texts: Texts, label: Any) -> Corpus:
        """The documents of the profiled `texts` for which `label` is the likeliest, sure or not."""
        names = [score.label for score in self.validation.labels]
        if key_of(label) not in map(key_of, names):
            raise StylomeError(f"The model has no label {label!r}. Choose one of: {', '.join(names)}.")
        if (corpus := as_corpus(texts)).ids != [one.id for one in self]:
            raise StylomeError("These are not the texts that were profiled. Give those, in the same order.")
        leanings = (one.likeliest is not None and key_of(one.likeliest) == key_of(label) for one in self)
        return corpus.select(row for row, leans in enumerate(leanings) if leans)

    def data(self) -> dict[str, Any]:
        return asdict(self)

    def table(self) -> Table:
        columns = ["id", "label", "likeliest", "probability", "reason", "grammar"]
        columns += ["claimed", "flagged"] * self.checks_claims
        accuracy = self.validation.balanced_accuracy.value
        rows = [[*(getattr(one, column) for column in columns), accuracy] for one in self]
        return Table("", [*columns, "model_balanced_accuracy"], rows)

    @property
    def listed(self) -> list[Profile]:
        """Those that a person wants to see."""
        return self.flagged if self.checks_claims else self.documents

    def overview(self, most: int | None = None) -> Table:
        shown = self.listed[:most]
        columns = {"Text": [one.id for one in shown]}
        if self.checks_claims:
            columns["Declared"] = [str(one.claimed) for one in shown]
            grounds = (
                "by its grammar" if one.probability is None else percent(one.probability) for one in shown
            )
            columns["Reads as"] = [
                f"{one.likeliest} ({why})" for one, why in zip(shown, grounds, strict=True)
            ]
        else:
            columns["Label"] = [
                "(not judged)"
                if one.likeliest is None
                else "(unsure)"
                if one.label is None
                else str(one.label)
                for one in shown
            ]
            columns["Why"] = [one.reason for one in shown]
        if any(one.first_person for one in shown):
            columns["First-person grammar (separate evidence)"] = [one.grammar for one in shown]
        return Table("", list(columns), list(zip(*columns.values(), strict=True)))

    def summary(self) -> Sequence[str | Table]:
        parts: list[str | Table] = [self.headline]
        if count := len(self.listed):
            parts.append(self.overview(_SHOWN))
        if count > _SHOWN:
            parts.append(f"... and {count - _SHOWN:,} more: --format csv gives them all.")
        parts += self.notes
        if self.has_estimates:
            parts += [self.assumed, f"The model: {self.validation.headline}", CAVEAT]
        return parts
