"""What is not the writer's own, taken out of a text."""

from stylome.ingest.document import Document
from stylome.ingest.options import Options
from stylome.text.normal import normalized


def clean(document: Document, options: Options) -> None:
    document.text = normalized(document.text).strip()
