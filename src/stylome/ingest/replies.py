"""Quoted replies and signatures, as English, Czech and Portuguese mail has them."""

import re
import unicodedata
from collections import Counter
from itertools import takewhile

from stylome.ingest.document import Document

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
_DATED = re.compile(r"\d:\d\d|\w@\w")
_OPENS = re.compile(r"(?:On|Dne|Em|Am|Le|El|No dia|po|út|st|čt|pá|so|ne) ")
_DEVICE = re.compile(
    r"(?:sent from (?:my|mail for|outlook|yahoo)|get outlook for|odesláno z"
    r"|enviado (?:do|de|a partir do) meu)(?: [\w-]+){1,4}\.?",
    re.IGNORECASE,
)
_FAREWELL = re.compile(
    r"(?:(?:with )?(?:best|kind|kindest|warm|warmest) (?:regards|wishes)|regards|best|all the best"
    r"|cheers|love|(?:many )?thanks|thank you"
    r"|(?:yours )?(?:sincerely|faithfully|truly)|(?:sincerely )?yours"
    r"|s (?:přátelským |srdečným )?pozdravem(?: a přáním .{5,30})?|s úctou|(?:srdečně )?zdrav[íi]m?"
    r"|díky|děkuji|(?:hezký|pěkný) den"
    r"|atenciosamente|att|cordialmente|(?:com os )?(?:melhores )?cumprimentos"
    r"|(?:um )?abraços?|abs|obrigad[oa]|saudações|beijos?)[,.!]?",
    re.IGNORECASE,
)
_CONTACT = re.compile(r"\w@\w|https?://|www\.|\d[\d ()-]{7}")
_DISCLAIMER = re.compile(r"intended recipient|confiden[tc]ial|důvěrn", re.IGNORECASE)
_POSTSCRIPT = re.compile(r"(?:P\.? ?)+S\b", re.IGNORECASE)
_PARTICLES = frozenset("de da do dos das e van von der la di".split())
_SIGNATURE_LINES = 15
# A longer text may be a novel or many messages in one file, so a forwarded message does not end it.
_ONE_MESSAGE = 20_000


def strip_mail(document: Document, quotes_are_gone: bool = False) -> None:
    """Leave only what the sender of a message wrote."""
    _strip(document, is_mail=True, quotes_are_gone=quotes_are_gone)


def strip_replies(document: Document) -> None:
    """As `strip_mail` for any text, by those marks alone that prose and verse do not have."""
    length = len(document.text)
    _strip(document, is_mail=False, quotes_are_gone=True)
    if len(document.text) < length / 2 and "quoted replies" in document.removed:
        document.doubt = "over half of it reads as quoted replies, which were left out."


def is_name(line: str) -> bool:
    words = [word for word in line.replace(",", " ").split() if word not in _PARTICLES]
    return 0 < len(words) <= 5 and all(
        re.fullmatch(r"[^\W\d_][\w.'’-]*", w) and w[0].isupper() for w in words
    )


def _strip(document: Document, is_mail: bool, quotes_are_gone: bool) -> None:
    text = unicodedata.normalize("NFC", document.text)
    lines = text.rstrip().split("\n")
    own = body = lines if is_mail else _without_headers(lines)
    if is_mail or ">" in text or ":" in text or "--" in text:
        own = _without_quotes(
            body, is_mail, quotes_are_gone, is_one_message=is_mail or len(text) < _ONE_MESSAGE
        )
        if not is_mail and not any(map(str.strip, own)):
            return
    signed = _without_signature(own, is_mail or len(own) < len(lines))
    if len(signed) < len(lines):
        steps = {"mail headers": (lines, body), "quoted replies": (body, own), "signatures": (own, signed)}
        for what, (before, after) in steps.items():
            document.note_removal(what, " ".join((Counter(before) - Counter(after)).elements()))
        document.text = re.sub(r"\n{3,}", "\n\n", "\n".join(signed))


def _without_headers(lines: list[str]) -> list[str]:
    """A message saved as text starts with its headers, which name the sender."""
    block = list(takewhile(_ANY_HEADER.match, lines))
    is_mail = (
        any(map(_FROM.match, block)) and any(map(_HEADER.match, block)) and any(map(_DATED.search, block))
    )
    return lines[len(block) :] if is_mail else lines


def _without_quotes(
    lines: list[str], is_mail: bool, quotes_are_gone: bool, is_one_message: bool
) -> list[str]:
    own: list[str] = []
    in_quote = False
    for at, line in enumerate(lines):
        in_quote = line.startswith(">") if is_mail or in_quote else False
        if in_quote := in_quote or bool(_QUOTED.match(line)):
            continue
        if is_one_message and (_FORWARDED.fullmatch(line[:200]) or _starts_headers(lines, at)):
            return own[:-1] if own and not own[-1].strip("_- ") else own
        own.append(line)
        if line.rstrip().endswith(":") and (size := _attribution_lines(own)):
            leads_quote = next(filter(str.strip, lines[at + 1 : at + 4]), "").lstrip().startswith(">")
            if leads_quote or (is_mail and _DATED.search(" ".join(own[-size:]))):
                del own[-size:]
                if not leads_quote and not quotes_are_gone:
                    return own
    return own


def _starts_headers(lines: list[str], at: int) -> bool:
    """Outlook quotes a message under its headers."""
    if not _FROM.match(lines[at]):
        return False
    block = lines[at : at + 7]
    return sum(bool(_HEADER.match(line)) for line in block) > 1 and any(map(_DATED.search, block))


def _attribution_lines(lines: list[str]) -> int:
    """How many of the last lines say "On Monday, Ann wrote:". A long one is wrapped."""
    last = lines[-1][-300:]
    if (
        len(lines) > 1
        and not _OPENS.match(last)
        and _OPENS.match(lines[-2])
        and _DATED.search(lines[-2][:200])
    ):
        return 2 if _WROTE.search(f"{lines[-2][-200:]} {last}") else 0
    return 1 if len(lines[-1]) < 200 and _WROTE.search(last) else 0


def _without_signature(lines: list[str], is_mail: bool) -> list[str]:
    """A farewell is the writer's own, and stays. The name and the address under it go."""
    filled = [at for at, line in enumerate(lines) if line.strip()]
    if len(filled) > 1 and _DEVICE.fullmatch(lines[filled[-1]].strip()):
        lines = lines[: filled.pop()]
    for at in filled[1:][-_SIGNATURE_LINES:]:
        line = lines[at]
        if len(line) > 60:
            continue
        rest = [after for after in lines[at + 1 :] if after.strip()]
        if (is_mail and line == "-- ") or (
            line.rstrip() == "--" and _is_card(rest, is_mail or line == "-- ")
        ):
            return _without_signature(lines[:at], is_mail)
        if rest and _FAREWELL.fullmatch(line.strip()) and is_name(rest[0].strip(" -")):
            end = next((n for n in range(at, len(lines)) if _POSTSCRIPT.match(lines[n])), len(lines))
            if _is_card([after for after in lines[at + 1 : end] if after.strip()], is_mail=True):
                return lines[: at + 1] + (["", *lines[end:]] if end < len(lines) else [])
    return lines


def _is_card(lines: list[str], is_mail: bool) -> bool:
    """Whether lines are a name, a post and addresses, perhaps over a legal notice, and no sentences."""
    notice = next((at for at, line in enumerate(lines) if at and _DISCLAIMER.search(line)), len(lines))
    card = [line.strip() for line in lines[:notice]]
    has_sentence = any(
        len(line) > 100 or (not _CONTACT.search(line) and len(line.split()) > (4 if line[-1] in ".!?" else 8))
        for line in card
    )
    return not has_sentence and (is_mail or any(map(_CONTACT.search, card)))
