"""One form for a text, however it was saved."""

import re
import unicodedata
from itertools import pairwise

_INVISIBLE = re.compile("[\ufeff\u00ad\ud800-\udfff]")
FINISHED = re.compile(r"""[.!?…:。！？]["'”’»«“)\]]*$""")
_NARROWEST, _WIDEST = 30, 140
# Hand-wrapped text, unlike a program's, breaks a little before it must.
_SLACK = 0.08
_FORCED_SHARE = 0.8
_FIRST_UNSPACED = "\u2e80"


def normalized(text: str) -> str:
    """NFC, LF line ends, no byte-order mark or outer space, and hard-wrapped prose unwrapped."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    text = text.strip()
    return unwrapped(text) if "\n" in text else text


def unwrapped(text: str) -> str:
    """Join the lines that a margin broke. Verse, lists and flowing paragraphs come back unchanged.

    Prose is hard-wrapped when nearly every line that stops in mid-sentence had no room for the next word.
    """
    if len(text) > _WIDEST * (text.count("\n") + 1):
        return text
    lines = [line.rstrip() for line in text.split("\n")]
    lengths = sorted(len(line) for line in lines if line)
    width = lengths[len(lengths) * 19 // 20] if lengths else 0
    if not _NARROWEST <= width <= _WIDEST:
        return text
    rooms = [width - len(line) - _first_word_length(after) for line, after in pairwise(lines)]
    unfinished = {
        at
        for at, (line, after) in enumerate(pairwise(lines))
        if line and after and not FINISHED.search(line[-4:])
    }
    forced = {at for at in unfinished if rooms[at] <= _SLACK * width}
    if len(forced) < max(2, _FORCED_SHARE * len(unfinished)) or _reads_as_verse(lines, forced):
        return text

    pieces = [lines[0]]
    for at, (line, after) in enumerate(pairwise(lines)):
        if at in forced or (line and after and rooms[at] <= 0):
            pieces += [_joint(line, after.lstrip()), after.lstrip()]
        else:
            pieces += ["\n", after]
    return "".join(pieces)


def _first_word_length(line: str) -> int:
    word = line.lstrip().partition(" ")[0]
    return 1 if word >= _FIRST_UNSPACED else len(word)


def _reads_as_verse(lines: list[str], breaks: set[int]) -> bool:
    """Metre makes even lines too, but they end at a pause or start with a capital far more often."""
    marked = sum(lines[at][-1] in ",;–—" or lines[at + 1].lstrip()[:2].istitle() for at in breaks)
    return marked > 0.6 * len(breaks) + 1


def _joint(line: str, after: str) -> str:
    hyphenated = line[-1] in "-—" and line[-2:-1].strip("-") != " " and line[-3:] != " --"
    unspaced = line[-1] >= _FIRST_UNSPACED and after[0] >= _FIRST_UNSPACED and " " not in line
    return "" if hyphenated or unspaced else " "
