"""Stylome tells who wrote a text, how sure that is, and why."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from stylome.errors import StylomeError as StylomeError
from stylome.version import VERSION

if TYPE_CHECKING:
    from stylome.corpus import Corpus as Corpus
    from stylome.evaluate.comparison import compare_methods as compare_methods
    from stylome.ingest.crawl.crawler import crawl as crawl
    from stylome.ingest.reading import read as read
    from stylome.library import Library as Library
    from stylome.report.figures import save_figures as save_figures
    from stylome.saving import load as load
    from stylome.tasks.attribute.attributor import Attributor as Attributor
    from stylome.tasks.attribute.classics import ClassicAttributor as ClassicAttributor
    from stylome.tasks.changes.detector import ChangeDetector as ChangeDetector
    from stylome.tasks.classic.delta import Delta as Delta
    from stylome.tasks.classic.fuzzy import FuzzyFingerprint as FuzzyFingerprint
    from stylome.tasks.classic.impostors import impostors as impostors
    from stylome.tasks.classic.pca import pca as pca
    from stylome.tasks.classic.sampling import sample as sample
    from stylome.tasks.classic.unmasking import unmask as unmask
    from stylome.tasks.cluster.clusterer import Clusterer as Clusterer
    from stylome.tasks.contrast.opposing import contrast as contrast
    from stylome.tasks.describe.comparison import compare as compare
    from stylome.tasks.describe.description import describe as describe
    from stylome.tasks.describe.table import feature_table as feature_table
    from stylome.tasks.describe.transformer import FeatureTransformer as FeatureTransformer
    from stylome.tasks.embedding import StyleEncoder as StyleEncoder
    from stylome.tasks.embedding import embed as embed
    from stylome.tasks.embedding import train_encoder as train_encoder
    from stylome.tasks.profile.profiler import Profiler as Profiler
    from stylome.tasks.rolling import rolling as rolling
    from stylome.tasks.verify.verifier import Verifier as Verifier

__version__ = VERSION

# Loaded on first use, so that `stylome --help` does not wait for numba.
_HOMES = {
    "Attributor": "tasks.attribute.attributor",
    "ChangeDetector": "tasks.changes.detector",
    "ClassicAttributor": "tasks.attribute.classics",
    "Clusterer": "tasks.cluster.clusterer",
    "Corpus": "corpus",
    "Delta": "tasks.classic.delta",
    "FeatureTransformer": "tasks.describe.transformer",
    "FuzzyFingerprint": "tasks.classic.fuzzy",
    "Library": "library",
    "Profiler": "tasks.profile.profiler",
    "StyleEncoder": "tasks.embedding",
    "Verifier": "tasks.verify.verifier",
    "compare": "tasks.describe.comparison",
    "compare_methods": "evaluate.comparison",
    "contrast": "tasks.contrast.opposing",
    "crawl": "ingest.crawl.crawler",
    "describe": "tasks.describe.description",
    "embed": "tasks.embedding",
    "feature_table": "tasks.describe.table",
    "impostors": "tasks.classic.impostors",
    "load": "saving",
    "pca": "tasks.classic.pca",
    "read": "ingest.reading",
    "rolling": "tasks.rolling",
    "sample": "tasks.classic.sampling",
    "save_figures": "report.figures",
    "train_encoder": "tasks.embedding",
    "unmask": "tasks.classic.unmasking",
}
__all__ = ["StylomeError", *_HOMES]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'stylome' has no attribute {name!r}")
    return getattr(import_module(f"stylome.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
