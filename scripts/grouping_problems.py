"""Clustering problems and documents with changes of writer, drawn from the train rows of the corpora."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.feature_extraction.text import TfidfVectorizer

# Each author's documents, as lists of sentences.
Pool = list[list[list[str]]]

_SENTENCE_END = re.compile(r"(?<=[.!?…]\s)|(?<=\n)")
# Fewer than most have, so that enough text is left after a random start.
_WORDS_IN_SENTENCE = 10
# The benchmarks take their bloggers from before this one.
FIRST_BLOGGER = 2000
# The corpora, and the longest texts to make from each.
LONGEST = {
    "blogs": 600,
    "news_en": 900,
    "news_pt": 900,
    "verse_cs": 900,
    "fanfic_open": 1700,
    "fanfic_closed": 1700,
    "federalist": 2000,
}
LONG_WORKS = ["federalist", "novels_en", "novels_de"]


def pools(folder: Path, name: str) -> list[Pool]:
    """The sets of authors that may share a problem: those of one language, or of one topic."""
    table = train_rows(folder, name)
    found: dict = defaultdict(lambda: defaultdict(list))
    for row in table.iter_rows(named=True):
        sentences = [sentence for sentence in _SENTENCE_END.split(row["text"]) if sentence]
        author = (row.get("problem"), row["author"])
        found[row["language"]][author].append(sentences)
        if name != "blogs" and (kind := row.get("problem") or row.get("topic")):
            found[row["language"], kind][author].append(sentences)
    return [list(authors.values()) for authors in found.values()]


def train_rows(folder: Path, name: str) -> pl.DataFrame:
    table = pl.read_parquet(folder / f"{name}.parquet")
    if name == "federalist":
        return table.filter(pl.col("author").is_in(["Hamilton", "Madison", "Jay"]))
    if name == "blogs":
        table = table.filter(
            pl.col("author").is_in(table["author"].unique(maintain_order=True)[FIRST_BLOGGER:].implode())
        )
    return table.filter(split="train")


def pieces(
    documents: list[list[str]], lengths: np.ndarray, running: bool, draw: np.random.Generator, lead: int = -1
) -> list[str]:
    """Texts of about these lengths, while the documents last. Only `running` ones share a document."""
    texts: list[str] = []
    taken, words = [], 0
    for number in sorted(draw.permutation(len(documents)), key=lambda number: number != lead):
        sentences = documents[number]
        spare = max(0, 1 - 1.5 * lengths[len(texts)] / max(1, "".join(sentences).count(" ")))
        for sentence in sentences[int(draw.uniform(0, spare) * len(sentences) * (not running)) :]:
            taken.append(sentence)
            words += len(sentence.split())
            if words >= lengths[len(texts)]:
                texts.append("".join(taken))
                taken, words = [], 0
                if len(texts) == len(lengths):
                    return texts
                if not running:
                    break
        taken.append("\n" if taken else "")
    return texts


def log_uniform(draw: np.random.Generator, low: float, high: float) -> float:
    return float(np.exp(draw.uniform(np.log(low), np.log(high))))


class Subjects:
    """Finds a document on the same subject by another author, so that subject does not give authors away."""

    def __init__(self, pool: Pool) -> None:
        self.places = np.array([(author, at) for author, own in enumerate(pool) for at in range(len(own))])
        vectorizer = TfidfVectorizer(sublinear_tf=True, min_df=2, max_df=0.2, dtype=np.float32)
        self.rows = vectorizer.fit_transform("".join(pool[author][at]) for author, at in self.places)
        self.columns = self.rows.T.tocsr()

    def nearest(self, author: int, at: int, taken: list[int]) -> tuple[int, int]:
        row = np.searchsorted(self.places[:, 0], author) + at
        likeness = (self.rows[row] @ self.columns).toarray()[0] - np.isin(self.places[:, 0], taken) * 2
        return tuple(self.places[likeness.argmax()].tolist())


def collection(
    pool: Pool,
    size: int,
    each: float,
    words: float,
    draw: np.random.Generator,
    subjects: Subjects | None = None,
) -> tuple[list[str], list[int]]:
    """Up to `size` texts of about `words` words, about `each` to an author, and their authors."""
    unevenness, spread = draw.choice([0, 0.5, 1]), draw.uniform(0.1, 0.7) if words < 1500 else 0.2
    running, sharing = draw.random() < (0.4 if words < 200 else 0.1), draw.uniform(0.3, 0.9)
    texts, authors, leads = [], [], {}
    for author in draw.permutation(len(pool))[: 3 * size].tolist():
        at = int(draw.integers(len(pool[author])))
        if subjects and leads and draw.random() < sharing:
            author, at = subjects.nearest(*list(leads.items())[draw.integers(len(leads))], list(leads))
        if author in leads:
            continue
        leads[author] = at
        extra = draw.poisson((each - 1) * draw.gamma(1 / unevenness, unevenness)) if unevenness else each - 1
        count = min(size - len(texts), 1 + int(extra + draw.random()))
        own = pieces(
            pool[author], np.maximum(15, words * draw.lognormal(0, spread, count)), running, draw, at
        )
        texts += own
        authors += [author] * len(own)
        if len(texts) == size:
            break
    return texts, authors


def collections(
    corpora: dict[str, list[Pool]], count: int, seed: int
) -> Iterator[tuple[list[str], list[int]]]:
    """From a handful of texts to hundreds, from paragraphs to chapters, from strangers to one author."""
    draw, indexed = np.random.default_rng(seed), {}
    for each, words in [(1.3, 250), (2, 120), (4, 200), (7, 100), (10, 160), (16, 70)]:
        yield collection(corpora["blogs"][0], int(draw.integers(1600, 3000)), each, words, draw)
    while count:
        size = int(log_uniform(draw, 2, 120) if draw.random() < 0.96 else log_uniform(draw, 120, 1000))
        size = max(size, int(log_uniform(draw, 2, 60)))
        words = log_uniform(draw, 35, min(2000 if draw.random() < 0.5 else 1000, 200_000 / size))
        # Paragraphs and posts usually come several to an author.
        fewest = 1.0 if words < 110 and draw.random() < 0.8 else 0.1
        each = 1 + log_uniform(draw, fewest, 5 if draw.random() < 0.8 else 40)
        # Documents joined into a long text are far easier to tell apart than real long works.
        names = [name for name in corpora if LONGEST[name] >= words and (name != "federalist" or words > 400)]
        choices = corpora[names[draw.integers(len(names))]]
        ample = [pool for pool in choices if len(pool) >= size / each] or [max(choices, key=len)]
        pool = ample[draw.integers(len(ample))]
        if (by_subject := draw.random() < 0.5) and id(pool) not in indexed:
            indexed[id(pool)] = Subjects(pool)
        subjects = indexed[id(pool)] if by_subject else None
        texts, authors = collection(pool, size, max(each, size / len(pool)), words, draw, subjects)
        if len(texts) > 1:
            count -= 1
            yield texts, authors


def reviews(corpora: dict[str, list[Pool]], count: int, seed: int) -> Iterator[tuple[list[str], list[int]]]:
    """Many authors on a few subjects, as in product reviews: texts strewn with a subject's phrases."""
    draw = np.random.default_rng(seed)
    for _ in range(count):
        pool = max(corpora[draw.choice(["blogs", "fanfic_open", "news_en", "news_pt"])], key=len)
        size, each = int(log_uniform(draw, 15, 120)), 1 + log_uniform(draw, 0.08, 2)
        texts, authors = collection(pool, size, max(each, size / len(pool)), log_uniform(draw, 70, 500), draw)
        subjects = [_phrases(pool, draw) for _ in range(1 + int(len(texts) / log_uniform(draw, 2, 20)))]
        share = log_uniform(draw, 0.02, 0.15)
        yield [_strewn(text, subjects[draw.integers(len(subjects))], share, draw) for text in texts], authors


def _phrases(pool: Pool, draw: np.random.Generator) -> list[str]:
    phrases = re.findall(r"\w{5,}(?: \w{4,})?", "".join(pool[draw.integers(len(pool))][0]))
    return list(draw.choice(phrases or ["subject"], 25))


def _strewn(text: str, phrases: list[str], share: float, draw: np.random.Generator) -> str:
    def replace(word: re.Match) -> str:
        return phrases[int(log_uniform(draw, 1, len(phrases))) - 1] if draw.random() < 2 * share else word[0]

    return re.sub(r"\w{4,}", replace, text)


def document(
    pool: Pool, writers: np.ndarray, lengths: np.ndarray, running: bool, draw: np.random.Generator
) -> list[str] | None:
    """A paragraph of about each of `lengths` by each of `writers`, or None if the authors drawn run short."""
    paragraphs = np.empty(len(writers), object)
    for writer, author in enumerate(draw.choice(len(pool), writers.max() + 1, replace=False)):
        wanted = lengths[writers == writer]
        own = as_written(pool[author], wanted, draw) if running else pieces(pool[author], wanted, False, draw)
        if len(own) < len(wanted):
            return None
        paragraphs[writers == writer] = own
    return paragraphs.tolist()


def as_written(documents: list[list[str]], lengths: np.ndarray, draw: np.random.Generator) -> list[str]:
    """Running text from anywhere in a work, parted as its author did unless a paragraph is far too long."""
    parted, longest = [], max(400, 2 * lengths.max())
    for sentences in documents:
        first = draw.integers(max(1, len(sentences) - lengths.sum() / _WORDS_IN_SENTENCE))
        stretch = "".join(sentences[first : first + int(lengths.sum())])
        lines = [line + "\n" for line in stretch.split("\n")]
        parted.append(
            [
                part
                for line in lines
                for part in (_SENTENCE_END.split(line) if line.count(" ") > longest else [line])
            ]
        )
    return pieces(parted, lengths * 0.6, True, draw)


def turns(size: int, writers: int, changes: int, draw: np.random.Generator) -> np.ndarray:
    """The writer of each paragraph. Everyone has a turn before anyone returns."""
    order = list(range(min(writers, changes + 1)))
    while len(order) <= changes:
        order.append((order[-1] + draw.integers(1, writers)) % writers)
    starts = np.isin(np.arange(size), 1 + draw.choice(size - 1, changes, replace=False))
    return np.array(order)[starts.cumsum()]


def documents(
    corpora: dict[str, list[Pool]], count: int, seed: int
) -> Iterator[tuple[list[str], np.ndarray]]:
    """Some run on through real texts; in the rest each paragraph is from another text."""
    draw = np.random.default_rng(seed)
    while count:
        size = int(log_uniform(draw, 2, 80) if draw.random() < 0.5 else draw.integers(5, 13))
        writers = draw.choice([1, 2, 3, 4], p=[0.45, 0.3, 0.2, 0.05])
        returns = 0 if draw.random() < 0.7 else int(log_uniform(draw, 1, max(2, size / 2)))
        own = turns(size, writers, min(size - 1, writers - 1 + returns) * (writers > 1), draw)
        running = draw.random() < (0.45 if size < 14 else 0.8)
        words = log_uniform(draw, 35 if running or draw.random() < 0.4 else 120, 350)
        lengths = np.maximum(10, words * draw.lognormal(0, draw.uniform(0.1, 0.6), size))
        # Most real documents are one work, so a long one is mostly taken from a long work.
        whole = running and draw.random() < (0.3 if lengths.sum() < 1000 else 0.75)
        names = [name for name in corpora if name in LONG_WORKS or not whole]
        choices = corpora[names[draw.integers(len(names))]]
        for _ in range(5):
            pool = choices[draw.integers(len(choices))]
            if len(pool) > own.max() and (paragraphs := document(pool, own, lengths, running, draw)):
                count -= 1
                yield paragraphs, own
                break


def accounts(pool: Pool, size: int, words: float, draw: np.random.Generator) -> tuple[list[str], list[int]]:
    """A text for each account, and its writer. One in twenty, or so, has an earlier and a later account."""
    spread, split = draw.uniform(0, 0.6), draw.poisson(max(0.7, size / 18))
    texts, writers = [], []
    for number, author in enumerate(draw.permutation(len(pool))[:size].tolist()):
        middle = len(pool[author]) // 2
        halves = [pool[author][:middle], pool[author][middle:]]
        for half in halves if number < split and middle else [halves[draw.integers(2)] or pool[author]]:
            length = words * draw.lognormal(0, spread)
            texts += pieces(half, np.array([length]), True, draw) or ["\n\n".join(map("".join, half))]
            writers.append(author)
    return texts, writers


def libraries(corpora: dict[str, list[Pool]], count: int, seed: int) -> Iterator[tuple[list[str], list[int]]]:
    """A few large ones of bloggers, and many small ones."""
    draw = np.random.default_rng(seed)
    for size, words in [
        (2000, 900),
        (2000, 350),
        (1000, 900),
        (1000, 600),
        (600, 200),
        (250, 900),
        (250, 400),
    ]:
        yield accounts(corpora["blogs"][0], size, words, draw)
    for _ in range(count):
        choices = list(corpora.values())[draw.integers(len(corpora))]
        pool = choices[draw.integers(len(choices))] if draw.random() < 0.5 else max(choices, key=len)
        yield accounts(pool, int(log_uniform(draw, 3, 100)), log_uniform(draw, 150, 2000), draw)
