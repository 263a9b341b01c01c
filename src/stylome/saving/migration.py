"""Format 1 models, which held each object's class and attributes, read as plain data.

The names here are those in the files, and stay as they are whatever the code is called.
"""

import os
import re
import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from stylome import progress
from stylome.corpus import Corpus, joined
from stylome.errors import StylomeError
from stylome.saving.files import Archive, Damaged
from stylome.saving.model import restored
from stylome.saving.paths import Paths
from stylome.saving.state import State

_MOST_ROWS = 800  # In the population of a ChangeDetector.


class _Object(dict[str, Any]):
    """An object's attributes, and what its class was called."""

    def __init__(self, module: str, name: str, attributes: dict[str, Any]) -> None:
        super().__init__(attributes)
        self.module, self.name = module, name


def from_format_1(tree: Any, archive: Archive, path: str | os.PathLike[str], paths: Paths) -> Any:
    """The model in the manifest's `tree`: converted, or fitted again where it holds its texts."""
    old = _read(tree, archive)
    kind = _snake_case(old.name)
    parameters = {name: _listed(value) for name, value in old.items() if not name.endswith("_")}
    is_fitted = len(parameters) < len(old)
    if is_fitted and isinstance(parameters.get("wordlist"), str):
        parameters["wordlist"] = old["lexicon_"]["words"]
    state = _STATES[kind](old) if is_fitted and kind in _STATES else None
    model = restored(State({"kind": kind, "parameters": parameters, "state": state}, "", paths))
    if is_fitted and kind in _REFITS:
        progress.note(
            f"{path} is in an older format, so it is fitted again from the texts that it holds, and its "
            "numbers may differ from before. Save it again, or fit it anew from your own files."
        )
        _REFITS[kind](model, old)
    return model


def _read(value: Any, archive: Archive) -> Any:
    match value:
        case {"array": number}:
            return archive.array(str(number))
        case {"class": [module, name], "state": state}:
            return _Object(module, name, {key: _read(item, archive) for key, item in state.items()})
        case {"dict": pairs}:
            return {_read(key, archive): _read(item, archive) for key, item in pairs}
        case {"list": items} | {"objects": items}:
            return [_read(item, archive) for item in items]
        case {"tuple": items}:
            return tuple(_read(item, archive) for item in items)
    return value


def _snake_case(name: str) -> str:
    return re.sub(r"(?<=.)(?=[A-Z])", "_", name).lower()


def _listed(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.ndarray) else value


def _family(old: _Object) -> dict[str, Any]:
    if old.name == "CommonGrams":
        return _family(old["view"]) | {"ngram_names": old["names"], "ngram_keys": old["keys"]["keys"]}
    if old.module.startswith("stylome."):
        name = _snake_case(old.name)
    elif not (name := getattr(getattr(sys.modules.get(old.module), old.name, None), "name", "")):
        raise StylomeError(f"The model uses {old.module}.{old.name}, which is not loaded. Import it first.")
    vocabularies = {key: one["keys"] for key, one in old.items() if getattr(one, "name", "") == "Vocabulary"}
    attributes = {key: one for key, one in old.items() if key not in vocabularies}
    return {"name": name, "attributes": attributes, "vocabularies": vocabularies}


def _scaling(old: _Object) -> dict[str, Any]:
    match old.name:
        case "TfIdf":
            return {"keys": old["vocabulary"]["keys"], "idf": old["rarity"]}
        case "RootScores":
            return old["scores"]
        case "Commonest":
            return {"keys": old["vocabulary"]["keys"], **old["z_scores"]}
    return old


def _space(old: _Object) -> dict[str, Any]:
    pairs = zip(old["families"], old["scalings"].values(), strict=True)
    families = [_family(family) | {"scaling": _scaling(scaling)} for family, scaling in pairs]
    return {"families": families, "left_out": old["left_out"]}


def _indexed_rows(index: _Object) -> dict[str, Any]:
    """The vectors that an index was built from: common keys were a matrix, and the rest postings."""
    keys, dense, sizes = index["vocabulary"]["keys"], index["dense"], np.diff(index["offsets"])
    # These two sizes are allocated below, and no array in the file need be as large.
    if sizes.min(initial=0) < 0 or sizes.sum(dtype=float) != len(index["holders"]) or len(dense) > _MOST_ROWS:
        raise Damaged("the postings")
    rows, columns = np.nonzero(dense)
    owners = np.append(rows, index["holders"])
    order = np.argsort(owners, kind="stable")
    return {
        "offsets": np.searchsorted(owners[order], np.arange(len(dense) + 1)),
        "keys": np.append(keys[index["places"] >= 0][columns], np.repeat(keys, sizes))[order],
        "values": np.append(dense[rows, columns], index["values"])[order],
    }


def _change_detector(old: _Object) -> dict[str, Any]:
    model = old["model_"]
    shared = {"features": model["choice"], "threshold": model["threshold"]}
    if model.name == "Adjusted":
        return shared | {"method": "adjusted", "logistic": model["logistic"]}
    backgrounds, network = model["similarity"]["backgrounds"], model["network"]
    return shared | {
        "method": "trained",
        "space": _space(model["similarity"]["space"]),
        "population": {name: _indexed_rows(one["index"]) for name, one in backgrounds.items()},
        "uses_built_in": model["leans_on_built_in"],
        "cues": model["cues"]["weights"],
        "habits": model["habits"],
        "logistic": {"mean": model["mean"], "deviation": model["deviation"], **model["first"]},
        "network": {**network, "biases": network["thresholds"]},
    }


def _profiler(old: _Object) -> dict[str, Any]:
    def learner(expert: _Object) -> dict[str, Any]:
        ridge = {"weights": expert["weights"], "constants": expert["constants"]}
        if expert.name == "NGrams":
            return ridge | {"view": _family(expert["view"]), "keys": expert["vocabulary"]["keys"]}
        return ridge | {"view": None, "space": _space(expert["space"])}

    weighing = old["weighing_"]
    return {
        "classes": _listed(old["classes_"]),
        "features": old["choice_"],
        "learners": list(map(learner, old["experts_"])),
        "stacker": {
            "weights": weighing["weights"],
            "constants": weighing["constants"],
            "inverse_temperature": weighing["sharpness"],
            "lengths": np.array([weighing[name] for name in ("short", "usual", "long")], float),
        },
        **{name: old[f"{name}_"] for name in ("needs_tags", "languages", "limits", "validation")},
    }


def _feature_transformer(old: _Object) -> dict[str, Any]:
    families = list(map(_family, old["sheet_"]["families"].values()))
    return {
        "features": old["choice_"],
        "families": families,
        "left_out": old["left_out_"],
        "means": old["means_"],
    }


def _renamed(old: _Object) -> dict[str, Any]:
    """For the kinds whose state has the layout that their attributes had."""
    state = {name.removesuffix("_"): value for name, value in old.items() if name.endswith("_")}
    return state | {"classes": _listed(state.get("classes"))}


def _tuned(old: _Object) -> dict[str, Any]:
    trials = [{"setting": setting, "accuracy": accuracy} for setting, accuracy in old["trials_"]]
    return _renamed(old) | {"trials": trials}


def _corpus(**values: Any) -> Corpus:
    return State({"texts": {"columns": {}, **values}}, "", Paths()).corpus("texts")


def _refit_attributor(model: Any, old: _Object) -> None:
    route = old["route_"]
    if route.name == "Shortlist":
        model.fit(_corpus(**route["shelf"]), groups=route["shelf"]["groups"].tolist())
        return
    # This route kept its samples, not the documents, with the reference's authors after the candidates.
    samples = route["model"]
    names, labels, tested = samples["names"], samples["labels"].tolist(), samples["record"]["tested"]
    authors = [names[label] if label < len(names) else f"reference author {label}" for label in labels]
    is_whole = np.array_equal(samples["source_labels"], labels)
    ids = samples["sources"] if is_whole else [f"a text by {author}" for author in authors]
    corpus = _corpus(ids=ids, texts=samples["texts"], authors=authors)
    # Each sample of an author with one work had been made a group of its own.
    groups = np.where(tested[labels], samples["groups"], -1 - np.array(labels))
    is_known = np.array(labels) < len(names)
    if not is_known.all():
        model.set_params(reference=corpus.select(np.flatnonzero(~is_known)))
    model.fit(corpus.select(np.flatnonzero(is_known)), groups=groups[is_known].tolist())


def _refit_verifier(model: Any, old: _Object) -> None:
    if old.get("reference_"):
        reference = _corpus(**old["reference_"])
        # Works were numbered within each writer.
        works = zip(reference.columns.pop("writer"), reference.columns.pop("group"), strict=True)
        model.fit(reference, groups=[f"{writer} {work}" for writer, work in works])
    if old.get("problems_"):
        known, asked, same = zip(*old["problems_"], strict=True)
        model.calibrate([_corpus(**one) for one in known], joined(_corpus(**one) for one in asked), same)


_STATES: dict[str, Callable[[_Object], dict[str, Any]]] = {
    "change_detector": _change_detector,
    "clusterer": _renamed,
    "delta": _renamed,
    "feature_transformer": _feature_transformer,
    "fuzzy_fingerprint": _renamed,
    "profiler": _profiler,
    "tuned": _tuned,
}
_REFITS = {"attributor": _refit_attributor, "verifier": _refit_verifier}
