"""The lines that say who wrote a text: a byline, or the signature under a letter."""

import re

PARTICLES = frozenset("de da do dos das e van von der la di".split())

_BYLINE = re.compile(
    r"(?:(?:written )?by|por|escrito por|(?P<label>author|autor|autorka|autora|text|texto) ?:|napsala?:?) +"
    r"(?!the |an? |uma? |os? )(?P<name>[^,|·(]+)(?P<rest>[,|·(].{2,50}[^,;.])?",
    re.IGNORECASE,
)
_DEVICE = re.compile(
    r"(?:sent from (?:my|mail for|outlook|yahoo)|get outlook for|odesláno z"
    r"|enviado (?:do|de|a partir do) meu)(?: [\w-]+){1,4}\.?(?: ?[<(]https?://\S+[>)])?",
    re.IGNORECASE,
)
_FORMAL = (
    r"(?:with )?(?:best|kind|kindest|warm|warmest) (?:regards|wishes)|regards"
    r"|s (?:přátelským |srdečným )?pozdravem|s úctou|atenciosamente|cordialmente"
)
_FAREWELL = re.compile(
    rf"(?:{_FORMAL}|best|all the best|cheers|love|(?:many )?thanks|thank you"
    r"|(?:yours )?(?:sincerely|faithfully|truly)|(?:sincerely )?yours"
    r"|s (?:přátelským |srdečným )?pozdravem a přáním .{5,30}|(?:srdečně )?zdrav[íi]m?"
    r"|díky|děkuji|(?:hezký|pěkný) den|att|(?:com os )?(?:melhores )?cumprimentos"
    r"|(?:um )?abraços?|abs|obrigad[oa]|saudações|beijos?)[,.!]?",
    re.IGNORECASE,
)
# Only a formal farewell shares its line with the name: "Thanks, Ben" addresses him.
_FAREWELL_AND_NAME = re.compile(rf"((?:{_FORMAL}),?) +(.+)", re.IGNORECASE)
CONTACT = re.compile(r"\w@\w|https?://|www\.|\d[\d ()-]{7}")
_DISCLAIMER = re.compile(r"intended recipient|confiden[tc]ial|důvěrn", re.IGNORECASE)
_POSTSCRIPT = re.compile(r"(?:P\.? ?)+S\b", re.IGNORECASE)
_SIGNATURE_LINES = 15


def is_byline(lines: list[str], at: int, author: str | None) -> bool:
    line = lines[at].strip()
    if len(line) > 100 or "".join(lines[at + 1 : at + 2])[:1].islower():
        return False
    match = _BYLINE.fullmatch(line)
    if not match:
        name = line.lstrip("-–—~ ")
        return author is not None and name.casefold() == str(author).casefold() and not name.isdigit()
    if not is_name(match["name"]):
        return False
    if match["label"] or any(map(str.isdigit, match["rest"] or "")):
        return True
    # "By Babylon" and "By Saint George, I will" are lines of verse.
    stands_apart = not lines[at + 1 if at + 1 < len(lines) else at - 1].strip()
    if " " in match["name"].strip():
        return stands_apart or not match["rest"]
    return stands_apart and not match["rest"] and not line.endswith(".")


def without_signature(lines: list[str], is_mail: bool) -> list[str]:
    """A farewell and a postscript are the writer's own, and stay. The name and the address go."""
    filled = [at for at, line in enumerate(lines) if line.strip()]
    while len(filled) > 1 and _DEVICE.fullmatch(lines[filled[-1]].strip()):
        lines = lines[: filled.pop()]
    for at in filled[1:][-_SIGNATURE_LINES:]:
        line = lines[at].strip()
        is_rule, farewell = line == "--", _farewell(lines, at, is_mail)
        if not (is_rule or farewell):
            continue
        end = next((n for n in range(at, len(lines)) if _POSTSCRIPT.match(lines[n])), len(lines))
        card = [after for after in (*farewell[1:], *lines[at + 1 : end]) if after.strip()]
        postscript = ["", *lines[end:]] if end < len(lines) else []
        is_standard = lines[at] == "-- "
        if is_rule and ((is_mail and is_standard) or _is_card(card, is_sure=is_mail or is_standard)):
            return without_signature(lines[:at], is_mail) + postscript
        if farewell and card and is_name(card[0].strip(" -")) and _is_card(card, is_mail or len(card) < 4):
            return [*lines[:at], farewell[0], *postscript]
    return lines


def _farewell(lines: list[str], at: int, is_mail: bool) -> tuple[str, ...]:
    """The farewell on this line, and any name beside it."""
    line = lines[at].strip()
    if len(line) > 60 or (not is_mail and lines[at - 1].rstrip()[-1:].isalpha()):  # Verse runs on.
        return ()
    if _FAREWELL.fullmatch(line):
        return (lines[at],)
    return signed.groups() if (signed := _FAREWELL_AND_NAME.fullmatch(line)) else ()


def is_name(line: str) -> bool:
    words = [word for word in line.replace(",", " ").split() if word not in PARTICLES]
    return 0 < len(words) <= 5 and all(
        re.fullmatch(r"[^\W\d_][\w.'’-]*", w) and w[0].isupper() for w in words
    )


def _is_card(lines: list[str], is_sure: bool) -> bool:
    """Whether lines are a name, a post and addresses, perhaps over a legal notice, and no sentences."""
    notice = next((at for at, line in enumerate(lines) if at and _DISCLAIMER.search(line)), len(lines))
    card = [line.strip() for line in lines[:notice]]
    return not any(map(_is_sentence, card)) and (is_sure or any(map(CONTACT.search, card)))


def _is_sentence(line: str) -> bool:
    if CONTACT.search(line):
        return len(line) > 100
    words = line.split()
    ends_in_word = words[-1][:-1].isalpha() and words[-1].islower()  # Not "Ltd." or "s.r.o."
    return len(words) > 8 or line[-1] in "!?" or (line[-1] == "." and (ends_in_word or len(words) > 4))
