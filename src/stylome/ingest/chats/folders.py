"""The folders that platforms export, in which most files are not messages."""

import re
from collections import defaultdict

from stylome.ingest.files import Entry

_MESSAGES = r"message_\d+\.json$"
# For each platform: the file that gives its folder away, and the paths in that folder that hold no messages.
# Attachments count among those, since nothing says who wrote them.
_FOLDERS = [
    (name, re.compile(rf"((?:.*/)?){marker}", re.IGNORECASE), re.compile(other, re.IGNORECASE))
    for name, marker, other in (
        ("WhatsApp", r"_chat\.txt", r"\d{8}-"),
        ("WhatsApp", r"[^/]*WhatsApp[^/]*\.txt", r"[A-Z]{3}-\d{8}-WA\d+|.*\.vcf$"),
        (
            "Telegram",
            r"result\.json",
            r"(?:chats/chat_\d+|photos|files|(?:round_)?video_\w+|voice_messages|stickers|profile_pictures)/",
        ),
        ("Meta", rf"your_\w+_activity/(?:.*/)?{_MESSAGES}", rf"(?!(?:.*/)?{_MESSAGES})[^/]+/"),
        ("Meta", _MESSAGES, r"(?:photos|videos|gifs|audio|files)/"),
        ("Slack", r"channels\.json", r"[^/]+\.json$|__uploads/"),
        ("Discord", r"messages/index\.json", r"(?!messages/\w+/messages\.)(?:[^/]+/|README)"),
        ("Signal", r"main\.jsonl", r"metadata\.json$|files/"),
        ("Signal", r"chat\.md", r"data\.json$|index\.html$|media/"),  # The same messages, twice more.
        ("Signal", r"[^/]+/chat\.md", r"style\.css$"),
        (
            "X",
            r"data/account\.js",
            r"assets/|Your archive\.html$"
            r"|data/(?!(?:(?:deleted-|community-)?tweets?|direct-messages(?:-group)?)(?:-part\d+)?\.js$)",
        ),
    )
]


def without_side_files(entries: list[Entry]) -> tuple[list[Entry], dict[str, int]]:
    """The entries less an export's attachments and settings, and how many each platform's export had."""
    roots = defaultdict(set)
    for entry in entries:
        if (
            entry.name.endswith((".json", ".jsonl", ".js"))
            or "chat" in entry.name.lower()
            or "WhatsApp" in entry.name
        ):
            for name, marker, other in _FOLDERS:
                if found := marker.fullmatch(entry.name):
                    roots[found[1]].add((name, other))
    if not roots:
        return entries, {}
    kept: list[Entry] = []
    counts: dict[str, int] = defaultdict(int)
    for entry in entries:
        cuts = [0, *(slash.end() for slash in re.finditer("/", entry.name))]
        names = [
            name
            for cut in cuts
            for name, other in roots.get(entry.name[:cut], ())
            if other.match(entry.name, cut)
        ]
        if names:
            counts[min(names)] += 1
        else:
            kept.append(entry)
    return kept, counts
