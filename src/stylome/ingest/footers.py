"""What servers and programs wrap round a message: lists' footers and notices, adverts and PGP armour."""

import re

from stylome.ingest.signatures import CONTACT

_FOOTER_LINES, _ADVERT_LINES = 15, 5
_RULE = re.compile(r"[-_=~*]{2,}[-_=~*> ]*|-")
_OPENING = re.compile(
    r"-{5,} ?Yahoo! Groups Sponsor.*|To unsubscribe from this group, send .*|Yahoo! Groups Links"
    r"|https?://\S+/listinfo/\S+"
)
# What list servers write is English or an address, whatever the language of the list.
_LIST_CUE = re.compile(
    r"listinfo|unsubscribe|[-+]leave@|majordomo|listserv|@googlegroups\.|groups\.io"
    r"|mailing list\s*(?:$|--|\()|yahoo! groups (?:sponsor|links)"
    r"|^this \S* ?e-?mail is sponsored by|checked (?:for viruses )?by (?:avast|avg)",
    re.IGNORECASE | re.MULTILINE,
)
_WEBMAIL_ADVERT = re.compile(r"\A_{40,}\s.*https?://[\w.-]*\b(?:msn|hotmail|live|yahoo)\.", re.DOTALL)
_SLOGAN = "\ndo you yahoo!?"
# Mailman's Scrubber leaves these in place of attachments, in the list's language.
_NOTICE = re.compile(
    r"^(?:(?:-{14} .{2,40} -{14}\n.{5,80}|An? [\w -]{5,50} was scrubbed)\.\.\. *"
    r"(?:\n\w{2,15} ?:(?: .*|$)(?:\n(?:[ \t]+\S|<?https?://).*)?){1,6}"
    r"|-{14} next part -{14}|HTML attachment scrubbed and removed|Skipped content of type \S+"
    r"|[ \t]*\[\[(?:alternat\w+ (?:HTML|\w+/\w+) version deleted|elided \w+ spam)\]\]"
    r"|\[Non-text portions of this message have been removed\]) *$\n?",
    re.MULTILINE,
)
_NOTICE_CUES = ("-" * 14, " scrubbed", "]]", "[Non-text", "Skipped content")
_SIGNED = "-----BEGIN PGP SIGNED MESSAGE-----"
_ARMOUR = re.compile(r"-----(BEGIN|END) PGP (?:SIGNATURE|PUBLIC KEY BLOCK)-----")


def without_notices(lines: list[str]) -> list[str]:
    """Less what a list says of the attachments that it took off."""
    text = "\n".join(lines)
    if not any(cue in text for cue in _NOTICE_CUES):
        return lines
    return _NOTICE.sub("", text).rstrip().split("\n")


def without_list_footer(lines: list[str]) -> list[str]:
    """Less the closing blocks, each under a rule, that advertise or tell how to leave a list."""
    end = len(lines)
    for at in reversed(range(len(lines))):
        if end - at > _FOOTER_LINES or lines[at].startswith(">"):
            break
        is_rule = _RULE.fullmatch(line := lines[at].strip())
        if not (is_rule or _OPENING.fullmatch(line)):
            continue
        block = "\n".join([line, *filter(str.strip, lines[at + 1 : end])])
        if line.startswith("http") and ("\n" in block or "".join(lines[at - 1 : at]).strip()):
            continue  # A list's address is a footer only where it stands alone.
        is_advert = block.count("\n") <= _ADVERT_LINES and _WEBMAIL_ADVERT.match(block)
        if (
            is_advert
            or (is_rule and _SLOGAN in block.lower()[:120])
            or (_LIST_CUE.search(block) and CONTACT.search(block))
        ):
            end = at
        elif is_rule and "\n" in block:
            break
    return lines[:end]


def without_armour(lines: list[str]) -> list[str]:
    """The text within a cleartext signature (RFC 4880, 7), in which "- " escapes a dash."""
    own: list[str] = []
    is_signed, is_header, opened = False, False, None
    for line in lines:
        armour = _ARMOUR.fullmatch(line.rstrip()) if line.startswith("-----") else None
        if line.startswith(_SIGNED):
            is_signed = is_header = True
        elif is_header and line.startswith(("Hash:", "Charset:", "NotDashEscaped:")):
            continue
        elif armour and armour[1] == "END" and opened is not None:
            del own[opened:]
            opened = None
        else:
            if armour:
                is_signed, opened = False, len(own)
            is_header = False
            # Signing takes the space off the end of a signature's "-- ".
            own.append(line if not is_signed else "-- " if line == "- --" else line.removeprefix("- "))
    return own
