import pytest

import stylome


@pytest.fixture
def folder(tmp_path):
    """Write files, given as {relative path: text or bytes}, and return their folder."""

    def write(files):
        for name, content in files.items():
            path = tmp_path / "files" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / "files"

    return write


@pytest.fixture
def read(folder):
    """Write one file and read it."""
    return lambda name, content, **options: stylome.read(folder({name: content}) / name, **options)
