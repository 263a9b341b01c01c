"""What the families that read tags share."""

from typing import ClassVar

import numpy as np

from stylome.errors import StylomeError
from stylome.features.family import Family
from stylome.features.tally import Found
from stylome.text.analysis import Analysis
from stylome.text.tags import NOTHING, Tags


def tags_in(analysis: Analysis) -> Tags:
    if analysis.tags is None:
        raise StylomeError(
            "These texts have no tags, but the known ones have. Give them all as CoNLL-U, or add --tagger."
        )
    return analysis.tags


def words_at(tags: Tags, firsts: np.ndarray, values: np.ndarray, lasts: np.ndarray | None = None) -> Found:
    return Found(
        tags.owners[firsts], values, tags.starts[firsts], tags.ends[firsts if lasts is None else lasts]
    )


class Tagged(Family):
    # Beyond word classes: "lemmas", "features" or "trees". Not every tool gives them all.
    needs: ClassVar[tuple[str, ...]] = ()

    def missing(self, analysis: Analysis) -> str | None:
        tags = analysis.tags
        if tags is None:
            return "A tagger is needed: add --tagger, or see `stylome models`."
        for need in self.needs:
            if not (tags.heads >= 0 if need == "trees" else getattr(tags, need) != NOTHING).any():
                return f"The tags include no {need}."
        return None
