"""What each built-in profile learns from: training rows only, and never `learners_exam`.

A table has the plain `text`, its `label`, `genre` and `group`; `held`, what is held out together; `weight`,
how much it teaches; `calibrates`, whether probabilities are fitted on it; and `typical`, whether the scope
is.
"""

from pathlib import Path

import numpy as np
import polars as pl

from stylome.tasks.profile.built_in.features import plain
from stylome.text.normal import normalized

WORDS = pl.col("text").str.count_matches(r"\S+")
# The texts to draw from each source of people's writing.
PEOPLE = {
    "population/blogs": 2000,
    "population/blogs_prolific": 1000,
    "population/chat": 500,
    "population/film_reviews": 2000,
    "population/forum": 1000,
    "population/game_reviews": 2000,
    "population/mail_politics": 1500,
    "population/mail_statistics": 1200,
    "population/two_genres": 400,
    "population/news": 3500,
    "population/novels": 500,
    "population/old_prose": 500,
    "corpora/learners_diary": 2000,
    "corpora/news_en": 1000,
    "corpora/fanfic_open": 700,
    "corpora/novels_en": 500,
}
_CZECH_PEOPLE = {"population/game_reviews_abroad": 250, "corpora/verse_cs": 300}
_FORMAL = "formal prose", {"population/news": 500, "population/old_prose": 300, "corpora/translation_en": 300}
_NEIGHBOURS = {
    "machine-translated": ("old-fashioned prose", {"population/old_prose": 800}),
    "gender": _FORMAL,
    "age": _FORMAL,
}
# Genres that share their sources, and so must be left out together.
_ONE_GENRE = {
    "writing": "creative",
    "LiteratureCreativeWriting": "creative",
    "EducationMaterial": "essay",
    "AcademicResearch": "arxiv",
    "TechnicalWriting": "arxiv",
    "FoodCusine": "yelp",
    "NewsArticle": "xsum",
    "MedicalText": "pubmed",
    "blogs_prolific": "blogs",
    "novels_en": "novels",
}
_BEFORE_CHATBOTS = "2022-11"
_COLUMNS = {
    "weight": 1.0,
    "calibrates": True,
    "typical": True,
    "original": False,
    "generator": "",
    "source_label": "",
}


def read(shared: Path, source: str, language: str, split: str = "train") -> pl.DataFrame:
    table = pl.read_parquet(shared / f"{source}.parquet").filter(language=language)
    if "date" in table.columns:
        table = table.filter(pl.col("date").cast(pl.String).fill_null("") < _BEFORE_CHATBOTS)
    return table.filter(split=split) if "split" in table.columns else table


def excerpts(texts: pl.Series, lengths: list[int]) -> pl.Series:
    """A run of words from each text, of one of these lengths."""
    draw, cut = np.random.default_rng(0), []
    for text in texts:
        words, length = text.split(" "), draw.choice(lengths)
        first = draw.integers(max(1, len(words) - length))
        cut.append(" ".join(words[first : first + length]))
    return pl.Series(cut)


def machine_written(shared: Path) -> pl.DataFrame:
    """Text that a model polished or paraphrased teaches as a machine's, which helps with the rest."""
    table = read(shared, "corpora/machine_written", "en").unique("text", maintain_order=True)
    table = table.select(
        "text",
        "genre",
        generator=pl.col("generator").fill_null(""),
        source_label="label",
        label=pl.col("label").replace(["polished", "paraphrased"], "machine"),
        group=pl.concat_str("source", "genre", pl.col("group").fill_null("")),
        calibrates=pl.col("label") != "polished",
    )
    translations = read(shared, "corpora/translation_en", "en").filter(label="human")
    table = _complete(
        table,
        _people(shared, PEOPLE, "en", [70, 130, 230, 400, 400]),
        translations.select("text", "label", "group", genre=pl.lit("translations")),
    )
    return table.with_columns(held=pl.col("genre").replace(_ONE_GENRE)).filter(WORDS >= 30)


def machine_translated(shared: Path, language: str) -> pl.DataFrame:
    """Writing that is no translation is marked `original`, with each genre held out whole."""
    table = read(shared, f"corpora/translation_{language}", language)
    table = table.select("text", "label", "group", genre=pl.lit("translations"), held="group")
    sizes = {source: size // 3 for source, size in PEOPLE.items()} if language == "en" else _CZECH_PEOPLE
    originals = _people(shared, sizes, language, [130, 230, 400]).with_columns(
        original=True,
        calibrates=False,
        typical=pl.col("genre").str.starts_with("news"),
        held=pl.col("genre").replace(_ONE_GENRE),
    )
    short = table.with_columns(text=excerpts(table["text"], [105, 130]), weight=0.0, typical=False)
    return _complete(table, short, originals)


def bloggers(shared: Path, label: str) -> pl.DataFrame:
    """Each writer's posts joined, and an excerpt of them for the probabilities of shorter texts."""
    posts = pl.concat(
        pl.read_parquet(shared / "population" / f"{name}.parquet")
        .filter(split="train")
        .select("text", label, group=name + pl.col("author").cast(pl.String))
        for name in ("blogs", "blogs_prolific")
    )
    table = posts.group_by("group", maintain_order=True).agg(
        pl.col("text").str.join("\n\n").str.head(18_000), pl.col(label).first()
    )
    table = table.select(
        "text", "group", label=AGE_BAND if label == "age" else label, held="group", genre=pl.lit("blogs")
    )
    short = excerpts(table["text"], [50, 80, 130, 200, 300, 500])
    return _complete(table, table.with_columns(text=short, weight=0.0))


def neighbours(shared: Path, name: str, language: str) -> tuple[str, list[str]] | None:
    """A kind of text that the profile's scope lets in but its weights misjudge, and samples of it."""
    if language != "en" or name not in _NEIGHBOURS:
        return None
    kind, sizes = _NEIGHBOURS[name]
    return kind, _complete(_people(shared, sizes, language, [130, 230, 400]))["text"].to_list()


AGE_BAND = pl.col("age").cut([19, 29], labels=["teens", "twenties", "older"]).cast(pl.String)


def _people(shared: Path, sizes: dict[str, int], language: str, lengths: list[int]) -> pl.DataFrame:
    parts = []
    for source, size in sizes.items():
        table = read(shared, source, language).filter(WORDS >= 50).unique("text", maintain_order=True)
        # A few long works give several excerpts each.
        again = size > len(table) and table.select(WORDS.median()).item() > 600
        table = table.sample(size if again else min(size, len(table)), with_replacement=again, seed=0)
        writer = pl.col("author" if "author" in table.columns else "id").cast(pl.String)
        parts.append(
            table.select(
                text=excerpts(table["text"], lengths),
                label=pl.lit("human"),
                genre=pl.lit(source.partition("/")[2]),
                group=source + writer,
            )
        )
    return pl.concat(parts)


def _complete(*parts: pl.DataFrame) -> pl.DataFrame:
    table = pl.concat(
        (
            part.with_columns(
                pl.lit(value).alias(name) for name, value in _COLUMNS.items() if name not in part.columns
            )
            for part in parts
        ),
        how="diagonal_relaxed",
    )
    return table.with_columns(text=pl.Series([plain(normalized(text)) for text in table["text"]]))
