"""Attribution against a library, whose model is kept until the library changes."""

import threading
from copy import copy
from typing import Any
from weakref import WeakKeyDictionary

from stylome.corpus import Texts, as_corpus
from stylome.store.snapshot import Snapshot
from stylome.tasks.attribute.answer import Answers
from stylome.tasks.attribute.attributor import Attributor
from stylome.tasks.attribute.routes import Direct
from stylome.tasks.materials import library_of

_TERMS = ("prior_other", "threshold", "closed")
_models: WeakKeyDictionary[Snapshot, tuple[dict[str, Any], Attributor]] = WeakKeyDictionary()
_fitting = threading.Lock()


def attribute_from(
    store: Snapshot, texts: Texts, top: int = 100, evidence: bool = True, **options: Any
) -> Answers:
    """`options` are those of `Attributor`."""
    asked = Attributor().set_params(**options)
    learning = {name: value for name, value in asked.get_params().items() if name not in _TERMS}
    if asked.reference is not None:  # A copy, since the caller may change theirs.
        reference = as_corpus(asked.reference)
        learning["reference"] = list(reference.texts), list(reference.authors)
    with _fitting:
        learnt, model = _models.get(store, (None, asked))
        if learnt != learning:
            model = asked.fit_library(store)
            # The other routes cost nothing to set up, and would keep the snapshot alive.
            if isinstance(model.route_, Direct):
                _models[store] = learning, model
    terms = {name: getattr(asked, name) for name in _TERMS}
    answers = copy(model).set_params(**terms).attribute(texts, top, evidence)
    for answer in answers[:1]:  # They share their materials.
        answer.materials.library = library_of(store)  # type: ignore[union-attr]
    return answers
