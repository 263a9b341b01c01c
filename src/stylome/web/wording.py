"""Messages that were written for the command line, as a form's user needs them."""

import os
import re
from functools import cache
from pathlib import Path

from markupsafe import Markup

from stylome.web.analyses import ANALYSES, MENU
from stylome.web.forms import controls
from stylome.web.uploads import Reading

_FLAG = re.compile(r"(?<!\S)--([a-z]+(?:-[a-z]+)*)")
_LISTED_FLAG = re.compile(rf"(?:,| or) {_FLAG.pattern}")
_COMMAND = re.compile(r"`stylome (?:library )?([a-z]+)(?: predict)?`")
_SENTENCE_END = re.compile(r"(?<=[.?])(?= [A-Z])")
# The parts of a report that advise. None of them holds a passage of anybody's text.
_ADVICE = re.compile(r'(?:<(?:h1|li|dd|p class="(?:lede|caution|quiet)")>|Not judged: )[^<]*')
_PLACES = {
    **dict.fromkeys(("add", "list"), "the Libraries page"),
    **dict.fromkeys(("check", "repair"), "the buttons on the library’s page"),
    **{name: analysis.title for name, analysis in MENU.items()},
}
_PHRASES = {
    "Add --author NAME for": "Set the option “Author” for",
    "as in --language cs": "such as cs, in the option “Language”",
    "--format json lists all": "the JSON lists all",
    "--format csv gives": "the CSV gives",
    "give --authors-from folders, --metadata or --author-column": "type the authors beside the texts",
    "run `stylome library repair`": "it can be repaired",
    "Store them with `stylome library upgrade`, or with any other write": "Adding a text stores them",
    "add --tagger, or see stylome models": "name a language that has one installed",
    "add --tagger, or see `stylome models`": "name a language that has one installed",
    ", or give one with --tagger": "",
    " Add --tagger to tag them all.": "",
}


def reworded(message: str, *folders: Path) -> str:
    """Without the server's own `folders`, and without advice that no form can follow."""
    for folder in folders:
        message = message.replace(f"{folder}{os.sep}", "")
    message = _LISTED_FLAG.sub(lambda flag: flag[0] * (flag[1] in _flags()), _rephrased(message))
    cause, *remedies = _SENTENCE_END.split(message)
    message = cause + "".join(one for one in remedies if _flags().issuperset(_FLAG.findall(one)))
    return _FLAG.sub(lambda flag: f"the option “{flag[1].replace('-', ' ')}”", message)


def reworded_page(body: Markup) -> Markup:
    return Markup(_ADVICE.sub(lambda advice: _rephrased(advice[0]), str(body)))


def _rephrased(message: str) -> str:
    for phrase, better in _PHRASES.items():
        message = message.replace(phrase, better)
    return _COMMAND.sub(lambda command: _PLACES.get(command[1], command[0]), message)


@cache
def _flags() -> frozenset[str]:
    """Those that have a field of the same name."""
    models = (*ANALYSES.values(), Reading)
    return frozenset(control.name.replace("_", "-") for model in models for control in controls(model))
