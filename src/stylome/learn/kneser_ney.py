"""An interpolated Kneser-Ney language model, fitted and applied in one call."""

import numpy as np

from stylome.allocation import empty, zeros
from stylome.jit import inlined, kernel
from stylome.text.hashing import SEED, extend, finish, table_size

END = 0  # The symbol that closes each sentence.
_ROOT, _START = 0, 1
_COUNT, _TOTAL, _TYPES = range(3)


@inlined
def _node(keys: np.ndarray, context: np.uint64, symbol: np.uint32) -> tuple[np.uint64, np.uint64]:
    """The slot and key of the n-gram that extends a context. Slots 0 and 1 are taken from the outset."""
    key = (context + np.uint64(1)) << np.uint64(32) | np.uint64(symbol)
    mask = np.uint64(len(keys) - 1)
    slot = np.uint64(finish(extend(SEED ^ key, np.uint32(0)))) & mask
    while keys[slot] != 0 and keys[slot] != key:
        slot = (slot + np.uint64(1)) & mask
    return slot, key


@kernel
def log10_probabilities(
    learnt: np.ndarray, asked: np.ndarray, order: int, discount: float, vocabulary: int
) -> np.ndarray:
    """Of each symbol of `asked` under a model of `learnt`. Both are uint32 sentences, each closed by END."""
    keys = zeros(table_size(len(learnt) * order + 2), np.uint64)
    keys[_ROOT] = keys[_START] = 1
    tallies = zeros((len(keys), 3), np.int32)
    # contexts[n] is the node of the last n symbols, for n up to depth.
    contexts = zeros(order + 1, np.uint64)
    contexts[1], depth = _START, 1
    for symbol in learnt:
        # The longest n-gram counts its occurrences, and a shorter one the distinct symbols before it.
        counted = True
        for size in range(min(depth, order - 1), -1, -1):
            context = contexts[size]
            node, key = _node(keys, context, symbol)
            keys[node], contexts[size + 1] = key, node
            if counted:
                counted = tallies[node, _COUNT] == 0
                tallies[node, _COUNT] += 1
                tallies[context, _TOTAL] += 1
                tallies[context, _TYPES] += counted
        depth += 1
        if symbol == END:
            contexts[1], depth = _START, 1

    probabilities = empty(len(asked), np.float32)
    contexts[1], depth = _START, 1
    for at in range(len(asked)):
        probability, found, context = 1 / vocabulary, 0, np.uint64(_ROOT)
        for size in range(min(depth, order - 1) + 1):
            total, longer = tallies[context, _TOTAL], contexts[size + 1]
            if total == 0:
                break
            probability *= discount * tallies[context, _TYPES] / total
            if found == size:
                node, _ = _node(keys, context, asked[at])
                if keys[node] != 0:
                    probability += (tallies[node, _COUNT] - discount) / total
                    found += 1
                    contexts[found] = node
            context = longer
        probabilities[at], depth = np.log10(probability), found
        if asked[at] == END:
            contexts[1], depth = _START, 1
    return probabilities
