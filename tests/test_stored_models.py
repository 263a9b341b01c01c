"""Models saved in any earlier format still open and answer."""

from pathlib import Path

import pytest
from writers import text_by

import stylome

SAVED = sorted(Path(__file__).parent.glob("models/format*/*.model"))


def test_every_kind_of_model_is_kept():
    assert len({path.stem for path in SAVED}) == 6


@pytest.mark.parametrize("path", SAVED, ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_it_opens_and_answers(path):
    model, ann, ben = stylome.load(path), text_by("Ann", 100), text_by("Ben", 100)
    assert type(model) is getattr(stylome, path.stem)
    if path.stem == "Verifier":
        same, other = (model.verify([text_by("Ann", 101)], text).log10_lr for text in (ann, ben))
        assert same > other
    elif path.stem == "ChangeDetector":
        document = [text_by(name, 100 + at, 40) for at, name in enumerate("AABB")]
        assert model.predict([document]) == [[0, 1, 0]]
    else:
        assert model.predict([ann, ben]).tolist() == ["Ann", "Ben"]
    if path.stem == "Attributor":
        assert model.attribute([ann])[0].evidence.candidate == "Ann"
