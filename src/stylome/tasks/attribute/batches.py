"""Many questions at once: an account's posts joined into one, and a long stream in parts."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate
from statistics import median
from typing import Any

from stylome.corpus import Corpus, Texts, as_corpus
from stylome.tasks.attribute.answer import Answers
from stylome.tasks.names import values_of
from stylome.text.normal import normalized

Ask = Callable[[Corpus], Answers]

WHY_JOIN = "Most questioned texts are short, and an account's posts say more together than one by one."
_JOINT = "\n\n"
_PART_TEXTS = 1000
_SHORT_POST, _FEWEST_POSTS = 100, 3


def answers_per(ask: Ask, questioned: Corpus, per: str | Iterable[Any]) -> Answers:
    """An answer for each value of `per`. A text with no value stays a question of its own."""
    posts: dict[tuple[str, bool], dict[str, str]] = defaultdict(dict)
    for value, id, text in zip(values_of(questioned, per), questioned.ids, questioned.texts, strict=True):
        # A post that is repeated counts once.
        posts[(id, False) if value is None else (str(value), True)].setdefault(normalized(text), id)
    texts = [_JOINT.join(filter(None, own)) for own in posts.values()]
    answers = ask(Corpus([name for name, _ in posts], texts, [None] * len(posts)))
    for answer, own in zip(answers, posts.values(), strict=True):
        kept = {text: id for text, id in own.items() if text} or own
        starts = accumulate((len(text) + len(_JOINT) for text in kept), initial=0)
        answer.parts = list(zip(kept.values(), starts, strict=False))
        if evidence := vars(answer).get("evidence"):  # Already worked out, on a cluster.
            answer.evidence = evidence.from_files(answer.parts)
        if answer.materials:
            answer.materials.questioned = questioned
    return answers


def streamed(ask: Ask, corpora: Iterable[Texts]) -> Iterator[Answers]:
    """The answers to a bounded number of texts at a time."""
    for corpus in map(as_corpus, corpora):
        for first in range(0, len(corpus), _PART_TEXTS):
            yield ask(corpus.select(range(first, min(first + _PART_TEXTS, len(corpus)))))


def column_to_join(questioned: Corpus) -> str | None:
    """A name for the column of accounts, where rows are short and each account has several."""
    accounts = [author for author in questioned.authors if author is not None]
    is_repeated = len(accounts) >= max(_FEWEST_POSTS, 2 * len(set(accounts)))
    is_short = is_repeated and median(len(text.split()) for text in questioned.texts) < _SHORT_POST
    # Reading renames that column, and then any usual name finds it, unless another column bears the name.
    name = "author" if "account" in map(str.casefold, questioned.columns) else "account"
    return name if is_short else None
