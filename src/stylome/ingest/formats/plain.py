"""Plain text, bare or with its tags in CoNLL-U."""

from collections.abc import Iterator
from typing import IO

from stylome.ingest import limits
from stylome.ingest.decoding import decoded, size_of, text_stream, whole
from stylome.ingest.document import Document
from stylome.ingest.options import Options


def read_text(file: IO[bytes], options: Options) -> Iterator[Document]:
    if size_of(file) <= limits.ONE_TEXT:
        yield Document(decoded(file.read(), options.encoding))
        return
    for number, piece in enumerate(_pieces(text_stream(file, options.encoding)), 1):
        yield Document(piece, place=number, columns={"piece": number})


def read_conllu(file: IO[bytes], options: Options) -> Iterator[Document]:
    from stylome.ingest.conllu import documents

    found = documents(decoded(whole(file), options.encoding), "it")
    for number, (id, text, annotation) in enumerate(found, 1):
        own_id = id if id and len(found) > 1 else ""
        yield Document(text, None, own_id, {"conllu": annotation}, place=number if len(found) > 1 else None)


def _pieces(stream: IO[str]) -> Iterator[str]:
    """Cut at the end of a paragraph, failing that of a line, failing that of a word."""
    rest = ""
    while len(text := rest + stream.read(limits.PIECE)) >= limits.PIECE:
        ends = (text.rfind(gap, len(text) // 2) for gap in ("\n\n", "\n", " "))
        cut = next((end for end in ends if end > 0), len(text))
        yield text[:cut]
        rest = text[cut:]
    if text.strip():
        yield text
