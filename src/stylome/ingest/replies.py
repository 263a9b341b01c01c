"""Quoted replies, as English, Czech and Portuguese mail has them."""

import re
import unicodedata
from itertools import takewhile

from stylome.ingest.document import Document
from stylome.ingest.signatures import without_signature

_QUOTED = re.compile(r" {0,3}>+(?:\s|$|[^\W_](?![<\W]{0,1}<)(?=.*\s))")
_FORWARDED = re.compile(
    r"\s*(?:-{2,} ?(?:original message|forwarded (?:message|by .*)|původní (?:zpráva|e-?mail)"
    r"|přeposlan[áý] (?:zpráva|e-?mail)|mensagem (?:original|encaminhada|reencaminhada)) ?-{2,}.*"
    r"|begin forwarded message:|začátek přeposílané zprávy:"
    r"|início da mensagem (?:re)?encaminhada:)\s*",
    re.IGNORECASE,
)
_FROM = re.compile(r"\s*\*?(?:From|Od|De) ?:")
_HEADER = re.compile(
    r"\s*\*?(?:Sent|Date|To|Subject|Odesláno|Datum|Komu|Předmět|Enviad[ao](?: em)?|Data|Para|Assunto) ?:"
)
_ANY_HEADER = re.compile(r"[\w-]{2,40}:|[ \t]+\S")
_WROTE = re.compile(r"\b(?:wrote|writes|napsala?|píše|escreveu|schrieb|a écrit|escribió)\b.*:\s*$")
_WROTE_ON = re.compile(r"> escreveu (?:no dia|em) ")
_DATED = re.compile(r"\d:\d\d|\w@\w")
_OPENS = re.compile(r"(?:On|Dne|Em|Am|Le|El|No dia|po|út|st|čt|pá|so|ne) ")
# A longer text may be a novel or many messages in one file, so a forwarded message does not end it.
_ONE_MESSAGE = 20_000


def strip_mail(document: Document, quotes_are_gone: bool = False) -> None:
    """Leave only what the sender of a message wrote."""
    lines = _lines(document)
    own = _without_quotes(lines, is_mail=True, quotes_are_gone=quotes_are_gone)
    _keep(document, lines, lines, own, without_signature(own, is_mail=True))


def strip_replies(document: Document) -> None:
    """As `strip_mail` for any text, by those marks alone that prose and verse do not have."""
    text, lines = document.text, _lines(document)
    own = body = _without_headers(lines)
    if ">" in text or ":" in text or "--" in text:
        has_arrows = ">" in text and any(map(_QUOTED.match, body))
        arrows_quote = has_arrows and (len(body) < len(lines) or _shows_quoting(body))
        own = _without_quotes(body, arrows_quote=arrows_quote, is_one_message=len(text) < _ONE_MESSAGE)
        if not any(map(str.strip, own)):
            return
        if has_arrows and any(map(_QUOTED.match, own)):
            document.doubt = 'lines that start with ">" were kept as bullets. Remove any that quote someone.'
    _keep(document, lines, body, own, without_signature(own, is_mail=len(own) < len(lines)))
    if len(document.text) < len(text) / 2 and "quoted replies" in document.removed:
        document.doubt = "over half of it reads as quoted replies, which were left out."


def _lines(document: Document) -> list[str]:
    return unicodedata.normalize("NFC", document.text).rstrip().split("\n")


def _keep(document: Document, whole: list[str], body: list[str], own: list[str], unsigned: list[str]) -> None:
    """Make the last stage the text, and count what each step took."""
    if unsigned != whole:
        steps = {"mail headers": (whole, body), "quoted replies": (body, own), "signatures": (own, unsigned)}
        for what, (before, after) in steps.items():
            document.count_removal(what, len(" ".join(before).split()) - len(" ".join(after).split()))
        document.text = re.sub(r"\n{3,}", "\n\n", "\n".join(unsigned))


def _without_headers(lines: list[str]) -> list[str]:
    """A message saved as text starts with its headers, which name the sender."""
    block = list(takewhile(_ANY_HEADER.match, lines))
    is_mail = (
        any(map(_FROM.match, block)) and any(map(_HEADER.match, block)) and any(map(_DATED.search, block))
    )
    return lines[len(block) :] if is_mail else lines


def _shows_quoting(lines: list[str]) -> bool:
    """Whether ">" quotes, and is no bullet: it follows "Ann wrote:", marks a header, or spans paragraphs."""
    return any(
        (not line.strip("> ") and at and lines[at - 1].startswith(">") and _leads_quote(lines, at + 1))
        or _FROM.match(line.lstrip("> "))
        or _WROTE.search(" ".join(lines[max(0, at - 3) : at])[-300:])
        or any(_header_lines(lines, before) for before in range(max(0, at - 7), at))
        for at, line in enumerate(lines)
        if _QUOTED.match(line)
    )


def _without_quotes(
    lines: list[str],
    *,
    is_mail: bool = False,
    quotes_are_gone: bool = True,
    arrows_quote: bool = True,
    is_one_message: bool = True,
) -> list[str]:
    own: list[str] = []
    in_quote, resume = False, 0
    for at, line in enumerate(lines):
        if at < resume:
            continue
        if is_one_message and (headers := _header_lines(lines, at)):
            own = own[:-1] if own and not own[-1].strip("_- ") else own
            resume = at + headers
            if not _leads_quote(lines, resume):  # Nothing marks where the older message ends.
                return own
            continue
        in_quote = ((is_mail or in_quote) and line.startswith(">")) or bool(_QUOTED.match(line))
        if in_quote and arrows_quote:
            continue
        own.append(line)
        if line.rstrip().endswith(":") and (size := _attribution_lines(own)):
            leads_quote = arrows_quote and _leads_quote(lines, at + 1)
            if leads_quote or (is_mail and _DATED.search(" ".join(own[-size:]))):
                del own[-size:]
                if not leads_quote and not quotes_are_gone:
                    return own
    return own


def _leads_quote(lines: list[str], at: int) -> bool:
    return next(filter(str.strip, lines[at : at + 3]), "").lstrip().startswith(">")


def _header_lines(lines: list[str], at: int) -> int:
    """How many lines from here introduce an older message, as Outlook and Czech webmail do it."""
    is_marked = bool(_FORWARDED.fullmatch(lines[at][:200]))
    if not (is_marked or _FROM.match(lines[at].removeprefix(">"))):
        return 0
    block = [line.removeprefix(">").lstrip() for line in lines[at : at + 12]]
    has_headers = sum(bool(_HEADER.match(line)) for line in block[:7]) > 1
    if not (is_marked or (has_headers and any(map(_DATED.search, block[:7])))):
        return 0
    size = 1 + len(list(takewhile(_ANY_HEADER.match, block[1:])))
    return size + (block[size : size + 1] == [""])


def _attribution_lines(lines: list[str]) -> int:
    """How many of the last lines say "On Monday, Ann wrote:". A long one is wrapped."""
    last = lines[-1][-300:]
    before = lines[-2][-200:] if len(lines) > 1 else ""
    is_wrapped = _OPENS.match(before) or (_WROTE_ON.search(before) and _DATED.search(last))
    if is_wrapped and _DATED.search(before) and not _OPENS.match(last):
        return 2 if _WROTE.search(f"{before} {last}") else 0
    return 1 if len(lines[-1]) < 200 and _WROTE.search(last) else 0
