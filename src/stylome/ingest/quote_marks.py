"""The ways other than ">" in which mail programs and their users mark a quotation."""

import re

from stylome.ingest.quoting import attribution_ending, headers_at

# U+FEFF stands where flowed text had a space before ">".
_MARK = re.compile(r"\s*(\ufeff>|[^\W\d]\w{0,15}>|\|(?!.*\|\s*$)|-{0,2}\]|[:}#%](?=\s|$))")
_INDENTED = re.compile(r"\s+>(?!.?<|.*<<\s*$)")
_PROMPT = re.compile(r"(?:sql|ps|rman|dos|ok|cmd|ftp|irb|[gp]?db|js|[ckz]?sh|prelude)>", re.IGNORECASE)
_NAME = re.compile(r"(?:[A-Z]{1,4}|[A-Z][a-z]+)>")
_WEAK_MARK = re.compile(r"(?:[a-z]{1,3}|\ufeff)>|--\]")
_SNIP = re.compile(
    r"\W*(?:\.{3}|…|8<|(?:big )?snip+(?:ped|age)?)\W*"
    r"|[\[<(].*\b(?:snip\w*|deleted|deletia|trimmed|elided|omitted|cut)\b.*[\]>)]",
    re.IGNORECASE,
)
_LONGEST_SNIP, _ATTRIBUTION_LINES = 100, 4
_MARGIN, _LONGEST_WRAPPED, _LONGEST_REST = 72, 80, 20


def with_arrows(lines: list[str], is_reply: bool) -> list[str]:
    """With ">" before each line that is quoted in another way, or that stands for a cut in a quotation.

    A bar or `mysql>` may be the writer's own, so a mark counts once it has followed "Ann wrote:".
    """
    marked: list[str] = []
    marks, last, headers_end = set[str](), -1, -1
    for at, line in enumerate(lines):
        if not (text := line.strip()):
            marked.append(line)
            continue
        if at > headers_end and (headers := headers_at(lines, at)):
            headers_end = at + headers.size - 1
        mark = found[1] if (found := _MARK.match(line)) else None
        is_snip = len(text) < _LONGEST_SNIP and bool(_SNIP.fullmatch(text))
        is_quoted = mark in marks or bool(_INDENTED.match(line)) or (at > 0 and _is_wrapped_end(lines, at))
        if (mark or is_snip) and not is_quoted:
            above = lines[max(0, last + 1 - _ATTRIBUTION_LINES) : last + 1]
            is_introduced = bool(above) and (last <= headers_end < at or bool(attribution_ending(above)))
            runs_on = bool(above) and marked[last].startswith(">")
            is_quoted = (
                is_introduced
                or (runs_on and (is_snip or (mark == "\ufeff>" and last == at - 1)))
                or (is_reply and _quotes_alone(mark or "", "".join(lines[at + 1 : at + 2])))
            )
            if is_quoted and mark:
                marks.add(mark)
        marked.append(f"> {line}" if is_quoted else line)
        last = at
    return marked


def _is_wrapped_end(lines: list[str], at: int) -> bool:
    """Lotus Notes and Outlook wrap a line after quoting it, which leaves its last words with no mark.

    Notes keeps the space at which it broke the line. A short answer under a full line must stay.
    """
    above, line, below = lines[at - 1], lines[at], "".join(lines[at + 1 : at + 2])
    if not above.startswith(">") or line[0] in "> \t":
        return False
    word, _, rest = line.partition(" ")
    if len(above) + len(word) <= _MARGIN or len(above) > _LONGEST_WRAPPED or len(rest) > _LONGEST_REST:
        return False
    is_amid = below.startswith(">")
    if not above.endswith(" "):
        return is_amid and above[-1].isalpha() and word[0].islower()
    if above.rstrip().endswith(tuple(".?!:;{}")):
        return is_amid and line.endswith(" ")
    return is_amid or not (below.strip() or word[0].isupper())


def _quotes_alone(mark: str, following: str) -> bool:
    """Whether a mark quotes in a reply though nothing introduces it: a name does, and a prompt does not."""
    is_repeated = _WEAK_MARK.fullmatch(mark) and following.lstrip().startswith(mark)
    return bool(is_repeated or _NAME.fullmatch(mark)) and not _PROMPT.fullmatch(mark)
