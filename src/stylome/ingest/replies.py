"""Quoted replies and forwarded messages, taken out of a text."""

import re
import unicodedata

from stylome.ingest.document import Document
from stylome.ingest.footers import without_armour, without_list_footer, without_notices
from stylome.ingest.quote_marks import with_arrows
from stylome.ingest.quoting import attribution_ending, headers_at
from stylome.ingest.signatures import without_signature

_QUOTED = re.compile(r" {0,3}>+(?:\s|$|[^\W_](?![<\W]{0,1}<)(?=.*\s))")
_LEAD_IN = re.compile(r"(?:Anfang|Début|Inicio|Inizio|Begin|Początek|Начало)(?: \w+){2,3}\s?:\s*")
_REPLY = re.compile(r"(?:^|\] )\w{1,4}(?:\[\d+\])?\s?[:：]")
# A longer text may be a novel or many messages in one file, so a forwarded message does not end it.
_ONE_MESSAGE = 20_000


def strip_mail(document: Document, quotes_are_gone: bool = False) -> None:
    """Leave only what the sender of a message wrote."""
    lines = _lines(document)
    posted = without_notices(lines)
    bare = without_armour(posted)
    body = without_list_footer(bare)
    subject = document.columns.get("title") or ""
    marked = with_arrows(body, is_reply=bool(_REPLY.search(subject)))
    own = _without_quotes(marked, is_mail=True, quotes_are_gone=quotes_are_gone, subject=subject)
    unsigned = without_signature(own, is_mail=True)
    stages = {"list notices": posted, "PGP armour": bare, "list footers": body, "quoted replies": own}
    _keep(document, lines, stages | {"signatures": unsigned})


def strip_replies(document: Document) -> None:
    """As `strip_mail` for any text, by those marks alone that prose and verse do not have."""
    text, lines = document.text, _lines(document)
    posted = without_notices(lines)
    bare = ("-----BEGIN PGP" in text and without_armour(posted)) or posted
    own = body = _without_headers(bare)
    if ">" in text or ":" in text or "：" in text or "--" in text:
        has_arrows = ">" in text and any(map(_QUOTED.match, body))
        arrows_quote = has_arrows and (len(body) < len(bare) or _shows_quoting(body))
        own = _without_quotes(
            body, arrows_quote=arrows_quote, is_one_message=len(text) < _ONE_MESSAGE, author=document.author
        )
        if not any(map(str.strip, own)):
            return
        if has_arrows and any(map(_QUOTED.match, own)):
            document.doubt = 'lines that start with ">" were kept as bullets. Remove any that quote someone.'
    unsigned = without_signature(own, is_mail=len(own) < len(bare))
    stages = {"list notices": posted, "PGP armour": bare, "mail headers": body, "quoted replies": own}
    _keep(document, lines, stages | {"signatures": unsigned})
    if len(document.text) < len(text) / 2 and "quoted replies" in document.removed:
        document.doubt = "over half of it reads as quoted replies, which were left out."


def _lines(document: Document) -> list[str]:
    return unicodedata.normalize("NFC", document.text).rstrip().split("\n")


def _keep(document: Document, lines: list[str], stages: dict[str, list[str]]) -> None:
    """Make the last stage the text, and count what each one took."""
    for what, after in stages.items():
        if after != lines:
            document.count_removal(what, len(" ".join(lines).split()) - len(" ".join(after).split()))
            document.text = re.sub(r"\n{3,}", "\n\n", "\n".join(after))
        lines = after


def _without_headers(lines: list[str]) -> list[str]:
    """A message saved as text starts with its headers, which name the sender."""
    headers = lines[0][:1].isalpha() and not lines[0].endswith(":") and headers_at(lines, 0)
    return lines[headers.size :] if headers else lines


def _shows_quoting(lines: list[str]) -> bool:
    """Whether ">" quotes, and is no bullet: it follows "Ann wrote:", marks a header, or spans paragraphs."""
    for at, line in enumerate(lines):
        if not _QUOTED.match(line):
            continue
        if at and lines[at - 1].startswith(">"):
            if not line.strip("> ") and _leads_quote(lines, at + 1):
                return True
            continue
        above = "\n".join(lines[max(0, at - 6) : at]).rstrip().split("\n")
        if attribution_ending(above) or any(
            headers_at(lines, start) for start in range(max(0, at - 7), at + 2) if start < len(lines)
        ):
            return True
    return False


def _without_quotes(
    lines: list[str],
    *,
    is_mail: bool = False,
    quotes_are_gone: bool = True,
    arrows_quote: bool = True,
    is_one_message: bool = True,
    subject: str = "",
    author: str | None = None,
) -> list[str]:
    """A message that `author` sent stays: outside a mailbox, this is the only copy of it."""
    own: list[str] = []
    in_quote, resume = False, 0
    for at, line in enumerate(lines):
        if at < resume:
            continue
        if is_one_message and line and (headers := headers_at(lines, at, subject)):
            resume = at + headers.size
            if author and _names(headers.sender, author):
                continue
            _drop_lead_in(own, is_mail)
            is_quoted = all(one.startswith(">") for one in lines[at:resume] if one) and resume - at > 2
            if not (is_quoted or _leads_quote(lines, resume)):  # Nothing marks where the older message ends.
                return own
            continue
        in_quote = ((is_mail or in_quote) and line.startswith(">")) or bool(_QUOTED.match(line))
        if in_quote and arrows_quote:
            continue
        own.append(line)
        if attribution := attribution_ending(own):
            leads_quote = arrows_quote and _leads_quote(lines, at + 1)
            if leads_quote or (is_mail and attribution.is_certain):
                del own[-attribution.size :]
                if not leads_quote and not quotes_are_gone:
                    return own
    return own


def _names(sender: str, author: str) -> bool:
    return re.split(r"[<\[]", sender)[0].strip('" ').casefold() == str(author).casefold()


def _drop_lead_in(own: list[str], is_mail: bool) -> None:
    """A rule above the headers, or a program's "Anfang der weitergeleiteten Nachricht:" on its own."""
    while own and not own[-1].strip("_- "):
        own.pop()
    stands_alone = len(own) > 2 and not own[-2].strip()
    if is_mail and stands_alone and _LEAD_IN.fullmatch(own[-1]):
        own.pop()


def _leads_quote(lines: list[str], at: int) -> bool:
    return next(filter(str.strip, lines[at : at + 6]), "").lstrip().startswith(">")
