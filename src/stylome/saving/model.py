"""What an estimator implements to be saved."""

import os
import pkgutil
from abc import ABC, abstractmethod
from typing import Any, ClassVar, get_type_hints

import numpy as np

from stylome.errors import StylomeError
from stylome.saving.encoding import encode
from stylome.saving.files import write
from stylome.saving.hints import checked
from stylome.saving.paths import without_paths
from stylome.saving.state import State

# Files hold the keys, so those never change. A class may move, or take another name.
KINDS = {
    "attributor": "stylome:Attributor",
    "change_detector": "stylome:ChangeDetector",
    "clusterer": "stylome:Clusterer",
    "delta": "stylome:Delta",
    "feature_transformer": "stylome:FeatureTransformer",
    "fuzzy_fingerprint": "stylome:FuzzyFingerprint",
    "profiler": "stylome:Profiler",
    "style_encoder": "stylome:StyleEncoder",
    "tuned": "stylome.tasks.classic.tuned:Tuned",
    "verifier": "stylome:Verifier",
}


class Model(ABC):
    """Saved as its `kind`, a key of `KINDS`, with its constructor's arguments and what `fit` has learnt."""

    kind: ClassVar[str]

    @abstractmethod
    def saved_params(self) -> dict[str, Any]:
        """The constructor's arguments."""

    @abstractmethod
    def state(self) -> dict[str, Any]:
        """What was learnt, as dicts, lists, text, numbers, arrays and corpora. Asked only after `fit`."""

    @abstractmethod
    def restore(self, state: State) -> None:
        """Make a new instance the model that gave this state."""

    def __sklearn_is_fitted__(self) -> bool:
        return any(name.endswith("_") for name in vars(self))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model, fitted or not, to a file that `stylome.load` reads.

        Args:
            path: The file. One that exists is replaced only once the new one is whole.

        Example:
            >>> stylome.Delta().fit(texts, authors).save("delta.model")
        """
        if type(self) is not pkgutil.resolve_name(KINDS[self.kind]):
            raise StylomeError(f"A model file cannot hold your subclass {type(self).__name__}. Pickle it.")
        parameters = {name: self._plain(name, value) for name, value in self.saved_params().items()}
        state = self.state() if self.__sklearn_is_fitted__() else None
        arrays: dict[str, np.ndarray] = {}
        manifest = {
            "kind": self.kind,
            "parameters": encode(without_paths(parameters), "parameters", arrays),
            "state": encode(state, "state", arrays),
        }
        write(path, manifest, arrays)

    def _plain(self, name: str, value: Any) -> Any:
        """Checked as `load` will check it, so that no file is written that cannot be read."""
        if hasattr(value, "tolist"):
            value = value.tolist()
        elif isinstance(value, range | set | frozenset):
            value = list(value)
        try:
            return checked(value, get_type_hints(type(self).__init__)[name])
        except TypeError:
            raise StylomeError(
                f"A model file cannot hold {name}={value!r:.60}. Give it the documented type."
            ) from None


def restored(manifest: State) -> Any:
    """The model that a manifest describes."""
    kind = manifest.get("kind", str)
    manifest.require(kind in KINDS, "kind")
    estimator = pkgutil.resolve_name(KINDS[kind])
    model = estimator(**manifest.part("parameters").arguments(estimator.__init__))
    if manifest.has("state"):
        model.restore(manifest.part("state"))
    return model
