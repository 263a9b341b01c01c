"""Messages that were written for the command line, as a form's user needs them."""

import os
import re
from functools import cache
from pathlib import Path

from stylome.web.analyses import ANALYSES, MENU
from stylome.web.forms import controls
from stylome.web.uploads import Reading

_FLAG = re.compile(r"(?<!\S)--([a-z]+(?:-[a-z]+)*)")
_LISTED_FLAG = re.compile(rf"(?:,| or) {_FLAG.pattern}")
_COMMAND = re.compile(r"`stylome (?:library )?([a-z]+)`")
_SENTENCE_END = re.compile(r"(?<=[.?])(?= [A-Z])")


def reworded(message: str, libraries: Path) -> str:
    """Without the server's own paths, and without advice that no form can follow."""
    message = message.replace(f"{libraries}{os.sep}", "")
    message = _COMMAND.sub(lambda command: _place(command[1]) or command[0], message)
    message = _LISTED_FLAG.sub(lambda flag: flag[0] * (flag[1] in _flags()), message)
    cause, *remedies = _SENTENCE_END.split(message)
    message = cause + "".join(one for one in remedies if _flags().issuperset(_FLAG.findall(one)))
    return _FLAG.sub(lambda flag: f"the option “{flag[1].replace('-', ' ')}”", message)


def _place(command: str) -> str | None:
    if command in ("add", "list"):
        return "the Libraries page"
    return MENU[command].title if command in MENU else None


@cache
def _flags() -> frozenset[str]:
    """Those that have a field of the same name."""
    models = (*ANALYSES.values(), Reading)
    return frozenset(control.name.replace("_", "-") for model in models for control in controls(model))
