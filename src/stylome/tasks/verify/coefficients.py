"""The built-in coefficients, which scripts/fit_verification.py refits.

Each table is keyed by "kind family". "kind" alone stands for a family that the table does not know.
"""

import json
from functools import cache
from pathlib import Path
from typing import Any

FILE = Path(__file__).with_name("coefficients.json")


@cache
def built_in(table: str) -> dict[str, Any]:
    return json.loads(FILE.read_text(encoding="utf-8"))[table]


def entry(table: dict[str, Any], name: tuple[str, str]) -> Any:
    return table.get(" ".join(name), table[name[0]])
