import pytest
from writers import known_texts

from stylome import Verifier


@pytest.fixture(scope="session")
def population():
    return known_texts([f"Writer {number}" for number in range(12)], each=3, words=150)


@pytest.fixture(scope="session")
def verifier(population):
    return Verifier().fit(*population)
