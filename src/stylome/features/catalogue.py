"""Every feature family. Append a class to `FAMILIES` and each task picks it up."""

from stylome.features.family import Family
from stylome.features.views.characters import Characters
from stylome.features.views.masked import Masked
from stylome.features.views.shapes import Shapes
from stylome.features.views.words import Words

FAMILIES: list[type[Family]] = [Characters, Words, Masked, Shapes]


def deciding_families(style_only: bool = False, file_habits: bool = False) -> list[Family]:
    """New instances of the families that a decision may rest on."""
    return [
        family()
        for family in FAMILIES
        if not (style_only and family.topical) and (file_habits or not family.of_file)
    ]
