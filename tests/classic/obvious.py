"""stylo's formulas, written slowly and plainly to check the quick ones against."""

import re
from collections import Counter

import numpy as np


def words_of(text):
    return re.findall("[a-z]+", text.lower())


def slices(texts, size, overlap):
    found = []
    for words in map(words_of, texts):
        for number in range((len(words) - overlap) // (size - overlap)):
            found.append(set(words[number * (size - overlap) :][:size]))
    return found


def zeta(a, b, variant, size, overlap=0, rare=2):
    """By word, signed for A. `oppose` works in percentages."""
    uses, scores = Counter(word for text in a + b for word in words_of(text)), {}
    sides = slices(a, size, overlap), slices(b, size, overlap)
    for word in (word for word in uses if uses[word] > rare):
        p, q = (100 * sum(word in one for one in side) / len(side) for side in sides)
        if variant == "craig" and p + q:
            scores[word] = (p - q) / 100
        elif variant == "eder" and p and q:
            scores[word] = (p - q) / (p + q)
        elif variant == "chisquare" and p + q:
            expected = (p + q) / 2
            scores[word] = np.sign(p - q) * ((p - expected) ** 2 + (q - expected) ** 2) / expected
    return scores


def prcomp(table, matrix, count):
    """Scores, loadings and shares of variance, from the eigenvectors of the matrix."""
    centred = table - table.mean(axis=0)
    if matrix == "correlation":
        centred /= table.std(axis=0, ddof=1)
    variances, vectors = np.linalg.eigh((np.corrcoef if matrix == "correlation" else np.cov)(table.T))
    loadings = np.array([one * np.sign(max(one, key=abs)) for one in vectors.T[::-1][:count]]).T
    return centred @ loadings, loadings, variances[::-1][:count] / variances.sum()
