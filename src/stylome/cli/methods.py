"""The options of the classic methods."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

import typer

from stylome import progress
from stylome.cli.groups import option
from stylome.corpus import Corpus

DISTANCE_HELP = "burrows, eder, argamon, cosine (stylo's wurzburg) or minmax."
METHOD_HELP = f"default, fingerprint, svm, knn, bayes, tuned, or a Delta: {DISTANCE_HELP}"
RANGE = "N|FROM-TO[:STEP]"
_STYLO_WORDS = 5000

Tokens = Annotated[
    str | None, option("NAME", "stylo, words, stylometric, 4grams, or n-grams such as w2 and c3.")
]
Pronouns = Annotated[bool, typer.Option("--delete-pronouns", help="Do not count personal pronouns.")]
SampleSize = Annotated[int | None, option("N", "Cut each text into samples of this many words.")]


@dataclass
class Counting:
    """What a frequency table counts."""

    words: Annotated[
        str | None, option(RANGE, "Most frequent words: 100 for a Delta or PCA, else 2,000.")
    ] = None
    culling: Annotated[str | None, option(RANGE, "Keep words found in this percentage of texts.")] = None
    wordlist: Annotated[Path | None, option("FILE", "Take the words from stylo's wordlist.txt.")] = None
    tokens: Tokens = None
    delete_pronouns: Pronouns = False

    def options(self) -> dict[str, Any]:
        """Keyword arguments for the API: those that were given."""
        from stylome.tasks.classic.ranges import parsed

        values = vars(self) | {name: parsed(name, getattr(self, name)) for name in ("words", "culling")}
        values.pop("save_stylo", None)
        return {name: value for name, value in values.items() if value is not None and value is not False}


@dataclass
class Sampling(Counting):
    sample: SampleSize = None
    random_samples: Annotated[int | None, option("N", "Draw this many bags of words from each text.")] = None
    sample_seed: Annotated[int | None, option("N", "The seed of that draw.")] = None


@dataclass
class Classic(Sampling):
    by: Annotated[str | None, option("text|author", "A Delta's nearest text, or nearest mean.")] = None
    k: Annotated[int | None, option("N", "The tokens in a fingerprint: 2,500.")] = None
    membership: Annotated[str | None, option("NAME", "A fingerprint's: pareto, linear or erfc.")] = None
    save_stylo: Annotated[
        Path | None, option("FOLDER", "Write table_with_frequencies.txt and wordlist.txt there.")
    ] = None

    def save(self, corpus: Corpus) -> None:
        """Write stylo's two files for these texts, if asked to."""
        if self.save_stylo:
            from stylome.tasks.classic.files import stylo_names, write_stylo_files
            from stylome.tasks.classic.frequencies import frequency_table
            from stylome.tasks.classic.ranges import values_of
            from stylome.tasks.classic.sampling import sampled, sampling_in

            given = self.options()
            corpus = sampled(corpus, *sampling_in(given), quiet=True)[0]
            words, culling = values_of(given.get("words", 0))[-1], values_of(given.get("culling", 0))[0]
            counting = self.wordlist, self.tokens or "stylo", self.delete_pronouns
            table = frequency_table(corpus, max(_STYLO_WORDS, words), culling, *counting)
            write_stylo_files(replace(table, ids=stylo_names(corpus)), self.save_stylo)
            progress.note(f"Frequencies of {len(table.words):,} words written to {self.save_stylo}")


def frequencies_in(*paths: str | Path) -> Corpus | None:
    """The documents of a stylo frequency table, if that is what `paths` name."""
    from stylome.tasks.classic.files import is_frequency_table, read_frequencies

    return read_frequencies(paths[0]) if len(paths) == 1 and is_frequency_table(paths[0]) else None
