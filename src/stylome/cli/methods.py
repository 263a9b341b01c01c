"""The options of the classic methods."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

from stylome import progress
from stylome.cli.groups import option
from stylome.corpus import Corpus

METHOD_HELP = "default, fingerprint, burrows, eder, argamon, cosine, minmax, svm, knn, bayes or tuned."
_STYLO_WORDS = 5000


@dataclass
class Classic:
    words: Annotated[int | None, option("N", "Most frequent words: 100 for a Delta, else 2,000.")] = None
    culling: Annotated[float | None, option("PERCENT", "Keep words found in this share of texts.")] = None
    wordlist: Annotated[Path | None, option("FILE", "Take the words from stylo's wordlist.txt.")] = None
    tokens: Annotated[str | None, option("NAME", "stylo, words, stylometric or 4grams.")] = None
    by: Annotated[str | None, option("text|author", "A Delta's nearest text, or nearest mean.")] = None
    k: Annotated[int | None, option("N", "The tokens in a fingerprint: 2,500.")] = None
    membership: Annotated[str | None, option("NAME", "A fingerprint's: pareto, linear or erfc.")] = None
    save_stylo: Annotated[
        Path | None, option("FOLDER", "Write table_with_frequencies.txt and wordlist.txt there.")
    ] = None

    def options(self) -> dict[str, Any]:
        """Keyword arguments for the API: those that were given."""
        return {
            name: value for name, value in vars(self).items() if value is not None and name != "save_stylo"
        }

    def save(self, corpus: Corpus) -> None:
        """Write stylo's two files for these texts, if asked to."""
        if self.save_stylo:
            from stylome.tasks.classic.files import stylo_names, write_stylo_files
            from stylome.tasks.classic.frequencies import frequency_table

            words = max(_STYLO_WORDS, self.words or 0)
            table = frequency_table(corpus, words, self.culling or 0, self.wordlist, self.tokens or "stylo")
            write_stylo_files(replace(table, ids=stylo_names(corpus)), self.save_stylo)
            progress.note(f"Frequencies of {len(table.words):,} words written to {self.save_stylo}")


def frequencies_in(*paths: str | Path) -> Corpus | None:
    """The documents of a stylo frequency table, if that is what `paths` name."""
    from stylome.tasks.classic.files import is_frequency_table, read_frequencies

    return read_frequencies(paths[0]) if len(paths) == 1 and is_frequency_table(paths[0]) else None
