"""Formats that are not read, each with its name and what to do instead."""

from stylome.errors import StylomeError

_SAVE = "Save it as docx, txt or PDF"
_KINDS = {
    "doc dot": ("an old Word file (.doc)", "Save it as docx"),
    "wpd wps pages sxw abw": ("a word processor's own file", _SAVE),
    "ppt pptx odp key": ("a presentation", "Save its text as txt or PDF"),
    "numbers xlsb": ("a spreadsheet of a kind that is not read", "Save it as xlsx or CSV"),
    "mobi azw azw3 kfx djvu fb2": ("an e-book of a kind that is not read", "Convert it to EPUB"),
    "pst ost olm nsf": ("a mail program's database", "Export the messages as mbox, eml or msg"),
    "db sqlite sqlite3 mdb accdb": ("a database", "Export its table of texts as CSV"),
    "crypt12 crypt14 crypt15": ("an encrypted WhatsApp backup", "Use Export chat in the app"),
    "gpg pgp p7m age enc": ("encrypted", "Decrypt it first"),
    "7z rar tar tgz bz2 xz": ("an archive of a kind that is not read", "Unpack it first"),
    "zip": ("a zip archive inside another, or under another name", "Unpack it first"),
    "webarchive": ("a Safari web archive", "Save the page as HTML"),
    "jpg jpeg png gif tif tiff webp heic bmp svg": ("a picture", "If it shows text, run OCR on it first"),
    "mp3 mp4 m4a mov ogg opus wav avi webm": ("sound or video", "Give a transcript"),
    "js mjs ts py sh bat ps1 php rb pl css c cpp h java go rs sql ipynb": (
        "a script or source code, not prose",
        "Of an X archive, give tweets.js. To read it all the same, give --input-format txt",
    ),
}
REFUSED = {suffix: kind for suffixes, kind in _KINDS.items() for suffix in suffixes.split()}


def refusal(suffix: str) -> StylomeError:
    if suffix not in REFUSED:
        return StylomeError(f"Stylome does not read .{suffix} files. {_SAVE}.")
    return StylomeError("it is {}. {}.".format(*REFUSED[suffix]))


def locked() -> StylomeError:
    return StylomeError("it is encrypted, or protected by a password. Save a copy without one.")


def chat_in_another_form(platform: str) -> StylomeError:
    return StylomeError(
        f"it is a {platform} chat in a form that would be read as one person's text. Export it again as JSON."
    )
