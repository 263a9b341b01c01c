"""Tagging by UDPipe, in parallel and cached by passage and model."""

import hashlib
import json
import re
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import lru_cache
from itertools import groupby
from pathlib import Path

import numpy as np

from stylome import parallel, progress
from stylome.errors import StylomeError
from stylome.text import boundaries, udpipe
from stylome.text.analysis import Analysis
from stylome.text.tag_cache import TagCache
from stylome.text.tags import Tags, straightened, tags_of

_PASSAGE = 5_000
# UDPipe holds the GIL, so more cores mean more processes; one repays its start after this many characters.
_WORTH_A_PROCESS = 60_000
_SPACE = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")


def tag(analysis: Analysis, model: Path) -> Tags:
    passages = [_passages(analysis, row) for row in range(len(analysis))]
    distinct = dict.fromkeys(text for own in passages for text in own)
    with closing(TagCache(model_digest(model))) as cache:
        done = {text: kept for text in distinct if (kept := cache.get(text)) is not None}

        def keep(text: str, annotation: str) -> None:
            done[text] = annotation
            cache.put(text, annotation)

        if waiting := deque(text for text in distinct if text not in done):
            _tag_all(waiting, model, keep)
    return tags_of(analysis.texts, ["".join(map(done.__getitem__, own)) for own in passages])


def model_digest(model: Path) -> str:
    try:
        status = model.stat()
        return _digest(model, status.st_mtime_ns, status.st_size)
    except OSError as error:
        raise StylomeError(f"Cannot read the tagger {model}: {error.strerror}. Check the path.") from error


@lru_cache
def _digest(model: Path, modified: int, size: int) -> str:
    with model.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@lru_cache(maxsize=1)
def _pipeline(model: Path, digest: str) -> udpipe.Pipeline:
    return udpipe.Pipeline(str(model))


def _passages(analysis: Analysis, row: int) -> list[str]:
    """The text in pieces that end with a sentence, in one form however it was wrapped and spaced."""
    own = slice(*analysis.offsets[row : row + 2])
    lasts = np.flatnonzero(analysis.flags[own] & boundaries.SENTENCE)
    ends = analysis.ends[own][lasts]
    breaks = (analysis.flags[own][lasts] & boundaries.LINE > 0) | (np.diff(ends // _PASSAGE, append=-1) != 0)
    stops = [*ends[breaks][:-1].tolist(), len(analysis.texts[row])]
    text = straightened(analysis.texts[row])
    spans = zip([0, *stops], stops, strict=False)
    passages = (
        "\n\n".join(_SPACE.sub(" ", text[start:stop]).strip() for start, stop in group)
        for _, group in groupby(spans, lambda span: span[1] // _PASSAGE)
    )
    return [passage for passage in passages if passage.strip()]


def _tag_all(waiting: deque[str], model: Path, keep: Callable[[str, str], None]) -> None:
    characters = sum(map(len, waiting))
    workers = min(parallel.cores(), max(1, characters // _WORTH_A_PROCESS))

    def drain(tag_one: Callable[[str], str]) -> None:
        try:
            while text := _next(waiting):
                keep(text, tag_one(text))
                advance(len(text))
        finally:
            waiting.clear()  # A failure or a cancellation stops the others too.

    def in_process(_: int) -> None:
        if waiting:
            with _process(model) as tag_one:
                drain(tag_one)

    with progress.stage("Tagging", characters) as advance:
        if workers == 1:
            drain(_pipeline(model, model_digest(model)).tag)
        else:
            try:
                parallel.each(in_process, range(workers))
            finally:
                waiting.clear()


def _next(waiting: deque[str]) -> str | None:
    try:
        return waiting.popleft()
    except IndexError:
        return None


@contextmanager
def _process(model: Path) -> Iterator[Callable[[str], str]]:
    # Not multiprocessing, which would run the user's script again in each worker.
    command = [sys.executable, "-P", "-m", udpipe.__name__, str(model)]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, bufsize=-1) as worker:

        def tag_one(text: str) -> str:
            assert worker.stdin and worker.stdout
            with suppress(BrokenPipeError):
                worker.stdin.write(json.dumps(text).encode() + b"\n")
                worker.stdin.flush()
            answer = json.loads(worker.stdout.readline() or "{}")
            if "annotation" not in answer:
                with suppress(BrokenPipeError):
                    worker.stdin.close()
                stopped = f"The tagger {model} stopped. It may be damaged, or memory may have run out."
                raise StylomeError(answer.get("error", stopped))
            return answer["annotation"]

        yield tag_one
