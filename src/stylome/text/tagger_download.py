"""Fetching a published model, when and only when the user asks."""

import hashlib
from http.client import HTTPException
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import urlopen

from stylome import progress
from stylome.errors import StylomeError
from stylome.saving import replacing
from stylome.text.taggers import GITHUB, place_of, published
from stylome.text.udpipe import Pipeline

LARGEST = 200_000_000
_CHUNK = 1 << 18
_PATIENCE_SECONDS = 30


def install(
    language: str, commercial: bool = False, mirror: str = GITHUB, sha256: str | None = None
) -> tuple[Path, str]:
    """The installed file and its SHA-256. It replaces an earlier one only once it is seen to work."""
    model = published(commercial).get(language)
    if model is None:
        kind, offered = " for commercial use" * commercial, " ".join(sorted(published(commercial)))
        raise StylomeError(f"There is no model{kind} for {language!r}. Choose one of: {offered}.")
    if urlsplit(mirror).scheme not in ("http", "https"):
        raise StylomeError(f"The mirror {mirror} is not a web address. Begin it with https://.")
    terms = " It is not for commercial use; see --commercial." * ("NC" in model.licence)
    progress.note(f"The model {model.name} is under the licence {model.licence}.{terms}")
    url, place = f"{mirror.rstrip('/')}/{model.path}", place_of(language)
    try:
        place.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise StylomeError(f"Cannot make {place.parent}: {error.strerror}. Set STYLOME_HOME.") from error
    with replacing(place) as draft:
        digest = _fetch(url, draft)
        if sha256 and sha256.strip().lower() != digest:
            raise StylomeError(
                f"{url} has the SHA-256 {digest}, not the one you gave. Nothing was installed."
            )
        try:
            Pipeline(str(draft)).tag("a")
        except StylomeError:
            raise StylomeError(
                f"{url} did not give a working model. Nothing was installed; try again."
            ) from None
    return place, digest


def _fetch(url: str, draft: Path) -> str:
    digest, size = hashlib.sha256(), 0
    try:
        with urlopen(url, timeout=_PATIENCE_SECONDS) as response, draft.open("wb") as file:
            promised = response.length
            with progress.stage("Downloading", promised) as advance:
                while max(size, promised or 0) <= LARGEST and (chunk := response.read(_CHUNK)):
                    size += file.write(chunk)
                    digest.update(chunk)
                    advance(len(chunk))
    except (OSError, HTTPException, ValueError) as error:
        raise StylomeError(
            f"Cannot download {url}: {error}. Check the connection, or fetch the file and use --tagger FILE."
        ) from error
    if max(size, promised or 0) > LARGEST:
        raise StylomeError(f"{url} is over {LARGEST:,} bytes, which no model is. Nothing was installed.")
    if promised is not None and size != promised:
        raise StylomeError(f"{url} broke off after {size:,} of {promised:,} bytes. Try again.")
    return digest.hexdigest()
