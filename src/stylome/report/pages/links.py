"""Accounts that may share a writer: the summary, with every link in it."""

from typing import Any

from stylome.report.pages import summary
from stylome.results import Table, percent
from stylome.tasks.links import Links


def context(result: Links) -> dict[str, Any]:
    rows = [(link.first, link.second, percent(link.probability)) for link in result.links]
    told = summary.context(result)
    return told | {
        "trust": " ".join(note for note in told["notes"] if note not in result.cautions),
        "cautions": result.cautions,
        "notes": [],
        "tables": [Table("Strongest links", ["Account", "Account", "Same writer"], rows)],
    }
