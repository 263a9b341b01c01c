"""Writers to draw problems from, each with an encoder that never saw them."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl

import stylome
from stylome.encoder.training import is_held_out
from stylome.features.index import Index
from stylome.features.scaling import TfIdf
from stylome.text.analysis import analyse
from stylome.text.ngrams import count_ngrams
from stylome.text.symbols import word_symbols

WORK = Path(__file__).parents[2] / "build" / "calibration"
# Each spare encoder lacks these sources, which for it are genres that nobody foresaw.
LEFT_OUT = {
    "without_1": ["forum", "chat", "film_reviews", "learners_es", "old_prose", "speeches_de"],
    "without_2": ["mail_politics", "news", "news_pt", "novels", "game_reviews_abroad", "two_genres"],
    "without_3": ["blogs", "blogs_prolific", "mail_statistics", "game_reviews"],
}
# The training rows of these corpora serve too. No encoder has seen their writers.
CORPORA = ["news_en", "news_pt", "verse_cs", "fanfic_open", "novels_en", "novels_de"]
# Sources of one genre are held out of a fit together.
GENRES = {
    "blogs": ["blogs", "blogs_prolific"],
    "reviews": ["game_reviews", "game_reviews_abroad", "film_reviews"],
    "mail": ["mail_politics", "mail_statistics", "two_genres"],
    "forums and chat": ["forum", "chat"],
    "news": ["news", "news_pt", "news_en"],
    "essays and speeches": ["learners_es", "speeches_de", "addresses"],
    "books": ["novels", "old_prose", "novels_en", "novels_de"],
    "verse": ["verse_cs"],
    "fan fiction": ["fanfic_open"],
}
_FEWEST_WRITERS, _MOST_WRITERS = 20, 2500
_COLLEAGUES, _SUBJECT_CHARACTERS = 3, 30_000


@dataclass(frozen=True)
class Document:
    text: str
    work: str
    subject: str | None
    genre: str | None

    @cached_property
    def words(self) -> int:
        return len(self.text.split())


Writer = list[Document]


@dataclass(eq=False)
class Pool:
    """Writers of one source and language, each one's documents oldest first."""

    source: str
    language: str
    writers: list[Writer] = field(repr=False)
    encoder: Path | None = None

    @property
    def genre(self) -> str:
        return next(genre for genre, sources in GENRES.items() if self.source in sources)

    @property
    def name(self) -> str:
        return f"{self.source} ({self.language})" + (", unseen" if self.encoder else "")

    @cached_property
    def amounts(self) -> np.ndarray:
        return np.array([sum(one.words for one in writer) for writer in self.writers])

    @cached_property
    def by_subject(self) -> dict[str, list[tuple[int, int]]]:
        """The writer and place of each document on a subject that several write about."""
        found = defaultdict(list)
        for number, writer in enumerate(self.writers):
            for at, document in enumerate(writer):
                found[document.subject].append((number, at))
        return {name: own for name, own in found.items() if name and len({one for one, _ in own}) > 1}

    @cached_property
    def colleagues(self) -> np.ndarray:
        """`(n_writers, 3)`: those who are nearest in subject, as the reporters of one beat are."""
        texts = [" ".join(one.text[: _SUBJECT_CHARACTERS // len(own)] for one in own) for own in self.writers]
        cosines = Index(TfIdf(power=3).fit(count_ngrams(word_symbols(analyse(texts)), 1, 1))).gram()
        return np.argsort(2 * np.eye(len(texts)) - cosines, axis=1)[:, :_COLLEAGUES]

    def drawn(self, count: int, words: float, random: np.random.Generator) -> list[int]:
        """Up to `count` writers, those with about `words` words or more first."""
        shortfall = np.log(np.maximum(words / self.amounts, 1))
        return np.argsort(shortfall * 3 + random.random(len(self.writers)))[:count].tolist()


def pools_of(
    table: pl.DataFrame, source: str, encoder: Path | None = None, fewest: int = _FEWEST_WRITERS
) -> list[Pool]:
    """One for each language with enough writers of two works or more."""
    order = [name for name in ("work", "date") if name in table.columns]
    found: dict = defaultdict(lambda: defaultdict(list))
    for number, row in enumerate(
        (table.sort(order, maintain_order=True) if order else table).iter_rows(named=True)
    ):
        work = row["topic"] if source.startswith("fanfic") else row.get("work")
        subject = row.get("group") if source.startswith(("forum", "mail")) else row.get("topic")
        document = Document(row["text"], str(work or number), subject, row.get("genre"))
        found[row["language"]][row.get("problem"), row["author"]].append(document)
    pools = []
    for language, writers in sorted(found.items()):
        several = [own for _, own in sorted(writers.items()) if own[0].work != own[-1].work]
        if len(several) >= fewest:
            pools.append(Pool(source, language, several[:: len(several) // _MOST_WRITERS + 1], encoder))
    return pools


def calibration_pools(shared: Path, encoders: Path) -> list[Pool]:
    """Training writers only: those held out of the built-in encoder, and all those that a spare one lacks."""
    pools = []
    for spare, sources in LEFT_OUT.items():
        for source in sources:
            table = pl.read_parquet(shared / "population" / f"{source}.parquet").filter(split="train")
            writers = (
                table.select("author", "language").unique().with_columns(count=pl.len().over("language"))
            )
            held = [is_held_out(name, count) for name, _, count in writers.iter_rows()]
            unlearnt = table.join(
                writers.filter(pl.Series(held)), ["author", "language"], "semi", maintain_order="left"
            )
            pools += pools_of(unlearnt, source) + pools_of(
                table, source, spare_encoder(shared, encoders, spare)
            )
    for source in CORPORA:
        pools += pools_of(
            pl.read_parquet(shared / "corpora" / f"{source}.parquet").filter(split="train"), source
        )
    return pools


def chances(pools: list[Pool]) -> np.ndarray:
    """For drawing a pool. A genre with many sources and languages counts for more, but not in proportion."""
    sizes = np.array([sum(other.genre == pool.genre for other in pools) for pool in pools])
    return sizes**-0.6 / (sizes**-0.6).sum()


def log_uniform(random: np.random.Generator, low: float, high: float) -> float:
    return float(np.exp(random.uniform(np.log(low), np.log(high))))


def excerpt(text: str, words: float, random: np.random.Generator) -> str:
    """The text whole, or a stretch of so many words if it is much longer."""
    if text.count(" ") <= 1.3 * words:
        return text
    characters = int(words * len(text) / text.count(" "))
    start = int(random.integers(len(text) - characters + 1))
    return text[start : start + characters].partition(" ")[2].rpartition(" ")[0]


def taken(documents: Writer, words: float, random: np.random.Generator) -> list[str]:
    """The first documents, up to about so many words."""
    texts = []
    for document in documents:
        texts.append(excerpt(document.text, max(words, 20), random))
        if (words := words - document.words) < 15:
            break
    return texts


def parted(writer: Writer, questioned: float, random: np.random.Generator) -> tuple[Writer, Writer]:
    """Known documents and questioned ones, from different works at the two ends of the writer's time."""
    writer = writer[:: random.choice([1, -1])]
    cuts = [at for at in range(1, len(writer)) if writer[at].work != writer[at - 1].work]
    after = np.cumsum([document.words for document in writer[::-1]])[::-1]
    cut = max((at for at in cuts if after[at] >= min(questioned, after[0] / 2.5)), default=cuts[0])
    start = int(random.integers(cut))
    return writer[start:cut] + writer[:start], writer[cut:]


def sides_of(
    pool: Pool, writer: int, known: float, questioned: float, random: np.random.Generator
) -> tuple[Writer, list[str]]:
    """About so many words of a writer: known documents, and questioned texts from other works."""
    before, after = parted(pool.writers[writer], questioned, random)
    documents = [
        replace(one, text=text) for one, text in zip(before, taken(before, known, random), strict=False)
    ]
    return documents, taken(after, questioned, random)


def on_the_subject_of(
    pool: Pool, document: Document, avoided: Collection[int], random: np.random.Generator
) -> tuple[int, Writer] | None:
    """Another writer, and their documents, beginning with one on the same subject."""
    if not (others := [one for one in pool.by_subject.get(document.subject, []) if one[0] not in avoided]):
        return None
    writer, at = others[random.integers(len(others))]
    return writer, pool.writers[writer][at:] + pool.writers[writer][:at]


def of_another_genre(pool: Pool, pools: list[Pool], random: np.random.Generator) -> Pool | None:
    others = [one for one in pools if one.language == pool.language and one.genre != pool.genre]
    return others[random.choice(len(others), p=chances(others))] if others else None


def lengths_for(pool: Pool, random: np.random.Generator) -> tuple[float, float]:
    """Known and questioned words, from a note to as much as the pool's writers have."""
    most = float(np.quantile(pool.amounts, 0.9))
    questioned = log_uniform(random, random.choice([30, 150]), most / 2)
    return log_uniform(random, max(60, questioned / 1.5), most), questioned


def joined(texts: Iterable[str]) -> str:
    return "\n\n".join(texts)


def spare_encoder(shared: Path, folder: Path, name: str) -> Path:
    """The encoder that lacks the sources `LEFT_OUT[name]`. It is trained if the folder does not have it."""
    if not (path := folder / f"{name}.encoder").exists():
        folder.mkdir(parents=True, exist_ok=True)
        files = [
            file
            for file in sorted((shared / "population").glob("*.parquet"))
            if file.stem not in LEFT_OUT[name]
        ]
        stylome.train_encoder({file.stem: _corpus(pl.read_parquet(file)) for file in files}, path)
    return path


def _corpus(table: pl.DataFrame) -> stylome.Corpus:
    columns = table.to_dict(as_series=False)
    return stylome.Corpus(columns["author"], columns.pop("text"), columns.pop("author"), columns)
