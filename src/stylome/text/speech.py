"""Quoted speech, which is somebody else's voice."""

import re

_SPEECH = re.compile(
    r"""„[^„“”"\n]*[“”"]|“[^“”\n]*(?:”|$)|«[^«»\n]*»|»[^«»\n]*«|「[^「」\n]*」|‚[^‚‘\n]*‘
    |(?<!\w)"(?=\S)[^"\n]*"|^"[^"\n]*$
    |(?<![\w.,!?])[‘'](?=\w)(?:[^‘'’\n]|(?<=\w)['’](?=\w))*(?<=[.,!?…;—])['’](?!\w)""",
    re.VERBOSE | re.MULTILINE,
)
_DASH_DIALOGUE = re.compile(r"^(?:[—–―]|--).+", re.MULTILINE)
_TURN = re.compile(r"(?:^| )(?:[—–―]|--) ?")
_VERSE_BREAK = re.compile(r"(?<!\n)\n(?!\n)")


def quoted_spans(text: str) -> list[tuple[int, int]]:
    """The stretches in quotation marks or after a dialogue dash, in order and without overlap."""
    # Quotation marks may close on a later line of a stanza, but never in a later paragraph.
    spans = [quoted.span() for quoted in _SPEECH.finditer(_VERSE_BREAK.sub("\u2028", text))]
    for line in _DASH_DIALOGUE.finditer(text):  # Speech and narration take turns.
        turns = [*(turn.span() for turn in _TURN.finditer(line[0])), (len(line[0]),) * 2]
        pairs = zip(turns[::2], turns[1::2], strict=False)
        spans += [(line.start() + opening[0], line.start() + closing[1]) for opening, closing in pairs]
    merged: list[tuple[int, int]] = []
    for start, end in sorted(spans):
        if merged and start < merged[-1][1]:
            start, end = merged[-1][0], max(end, merged.pop()[1])
        merged.append((start, end))
    return merged
