"""Any result, from what it would print in a terminal."""

import re
from typing import Any

from stylome.results import Result, Table

_SENTENCE_END = re.compile(r"(?<=[\w%)]{2}[.;]) (?=[A-Z])")
_WARNING = "Warning: "


def context(result: Result) -> dict[str, Any]:
    parts = result.summary()
    headline, *sentences = [part for part in parts if isinstance(part, str)] or [""]
    return answer_and_trust(headline) | {
        "cautions": [line.removeprefix(_WARNING) for line in sentences if line.startswith(_WARNING)],
        "notes": [line for line in sentences if not line.startswith(_WARNING)],
        "tables": [part for part in parts if isinstance(part, Table)],
        "settings": getattr(result, "settings", {}),
    }


def answer_and_trust(headline: str) -> dict[str, Any]:
    """A headline's first sentence is the answer, and the rest qualifies it."""
    answer, *rest = _SENTENCE_END.split(headline, maxsplit=1)
    return {"answer": answer, "trust": "".join(rest)}
