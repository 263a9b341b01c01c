"""The list of taggers."""

from dataclasses import dataclass
from typing import Any

from stylome.results import Result, Table
from stylome.text.taggers import place_of, published

_COLUMNS = ("language", "installed", "model", "licence", "commercial_model", "commercial_licence")


@dataclass(repr=False)
class Models(Result):
    rows: list[tuple[Any, ...]]

    def data(self) -> list[dict[str, Any]]:
        return [dict(zip(_COLUMNS, row, strict=True)) for row in self.rows]

    def table(self) -> Table:
        return Table("Taggers", _COLUMNS, self.rows)

    def summary(self) -> list[str | Table]:
        installed = ", ".join(language for language, is_installed, *_ in self.rows if is_installed)
        headings = ("Language", "Installed", "Model", "Licence", "With --commercial", "Its licence")
        return [
            f"Installed: {installed or 'none'}. Add one with `stylome models install LANGUAGE`.",
            Table("", headings, self.rows),
        ]


def list_models() -> Models:
    free = {language: (model.name, model.licence) for language, model in published(commercial=True).items()}
    return Models(
        [
            (
                language,
                place_of(language).is_file(),
                model.name,
                model.licence,
                *free.get(language, (None, None)),
            )
            for language, model in published().items()
        ]
    )
