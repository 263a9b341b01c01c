"""Accounts that may share a writer: every link, and the evidence for the strongest."""

from typing import Any

from stylome.report.pages import casework
from stylome.tasks.accounts.result import ASSUMED, Links


def context(result: Links) -> dict[str, Any]:
    return {
        "found": result,
        "assumed": ASSUMED,
        "overview": result.overview(),
        "cases": [link for link in result.links[: casework.MOST_CASES] if link.evidence],
        **casework.provenance(result.settings, result.materials, []),
    }
