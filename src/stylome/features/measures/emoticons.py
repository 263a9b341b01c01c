"""Emoticons and emoji."""

import numpy as np

from stylome.features.measures.marks import Marks, MarkTally, Rules, among, marks_of
from stylome.features.tally import Found, keyed
from stylome.text import tokens, unicode
from stylome.text.analysis import Analysis

_EYES, _NOSES, _ANY_MOUTH = ":=", "-^'o", ")]([DPpOo|*"
_FIRST_EMOJI = 0x2300  # Before it stand ©, ™ and arrows, which plain prose uses.
_FIRST_FLAG_LETTER, _LAST_FLAG_LETTER = 0x1F1E6, 0x1F1FF
_HEARTS = "❤♥❣💓💔💕💖💗💘💙💚💛💜💝💞🖤🤍🤎🧡"
_HANDS = "☝✊✋✌👆👇👈👉👊👋👌👍👎👏🙌🙏💪🤘🤙🤝🤞"
_FACES = "☹☺" + "".join(
    map(chr, [*range(0x1F600, 0x1F645), *range(0x1F910, 0x1F918), *range(0x1F920, 0x1F930)])
)


def _mouth(marks: Marks, mouths: str, step: int) -> np.ndarray:
    """A mouth that is not the start of a word or number, as in "Note:Dogs" or "see:(1)"."""
    return marks.are(mouths, step) & (marks.classes[step + 1] > unicode.MARK)


def _nosed(marks: Marks, mouths: str) -> np.ndarray:
    return marks.are(_NOSES, 1) & _mouth(marks, mouths, 2)


def _faces(marks: Marks, eyes: str, mouths: str) -> np.ndarray:
    return marks.are(eyes) & (_mouth(marks, mouths, 1) | _nosed(marks, mouths))


_RULES: Rules = {
    "smiles :)": lambda marks: _faces(marks, _EYES, ")]"),
    "grins :D": lambda marks: _faces(marks, _EYES, "D"),
    "winks ;)": lambda marks: _faces(marks, ";", ")DPp"),
    "frowns :(": lambda marks: _faces(marks, _EYES, "(["),
    "tongues :P": lambda marks: _faces(marks, _EYES, "Pp"),
    "emoticons with a nose :-)": lambda marks: marks.are(_EYES + ";") & _nosed(marks, _ANY_MOUTH),
    "emoticons with eyes =)": lambda marks: _faces(marks, "=", _ANY_MOUTH),
    "upright emoticons ^_^": lambda marks: (
        (marks.open_run("^") & marks.are("^", 1))
        | (marks.are("^-><") & marks.are("_.", 1) & marks.are("^-><", 2) & ~marks.are("_.", -1))
    ),
    "hearts <3": lambda marks: marks.are("<") & _mouth(marks, "3", 1) & marks.space(-1) & marks.space(2),
}


class Emoticons(MarkTally):
    name = "emoticons"
    title = "Emoticons and emoji"
    rules = _RULES
    others = ("laughs xD", "emoji", "face emoji", "heart emoji", "hand emoji", "emoji straight after another")

    def find(self, analysis: Analysis) -> Found:
        marks = marks_of(analysis)
        chosen = _emoji(marks)
        emoji, codes = marks.tokens[chosen], marks.typed[chosen]
        follows = (np.diff(emoji) == 1) & (np.diff(analysis.owners[emoji]) == 0)
        groups = [
            np.flatnonzero(analysis.hashes == tokens.token_hashes("xd")[0]),
            emoji,
            *(emoji[among(codes, kind)] for kind in (_FACES, _HEARTS, _HANDS)),
            emoji[1:][follows],
        ]
        return Found.joined([super().find(analysis), Found.at(analysis, *keyed(groups, len(self.rules)))])


def _emoji(marks: Marks) -> np.ndarray:
    candidates = np.flatnonzero((marks.typed >= _FIRST_EMOJI) & (marks.classes[0] == unicode.SYMBOL))
    if not len(candidates):
        return candidates
    from emoji import is_emoji

    codes = marks.typed[candidates]
    pictures = np.isin(codes, [code for code in set(codes.tolist()) if is_emoji(chr(code))])
    # A flag is written as two letters.
    letters = (codes >= _FIRST_FLAG_LETTER) & (codes <= _LAST_FLAG_LETTER)
    before = marks.plain[-1][candidates]
    opens = letters & ((before < _FIRST_FLAG_LETTER) | (before > _LAST_FLAG_LETTER))
    place = np.arange(len(codes))
    return candidates[pictures | (letters & ((place - np.maximum.accumulate(place * opens)) % 2 == 0))]
