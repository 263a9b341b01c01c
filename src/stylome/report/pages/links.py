"""Accounts that may share a writer: every link, and the evidence for the strongest."""

from typing import Any

from stylome.report.pages import casework
from stylome.tasks.accounts.result import ASSUMED, Links

_WORTH_SHOWING = 0.05


def context(result: Links) -> dict[str, Any]:
    likely = sum(link.probability >= _WORTH_SHOWING for link in result.links)
    return {
        "found": result,
        "assumed": ASSUMED,
        "overview": result.overview(),
        "cases": result.links[: min(max(1, likely), casework.MOST_CASES)],
        **casework.provenance(result.settings, result.materials, []),
    }
