"""What accounts' posts show apart from their style: when they came, and which are word for word the same."""

import fnmatch
import hashlib
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import date, datetime, time
from functools import cached_property
from typing import Any

import numpy as np

from stylome import parallel
from stylome.corpus import Corpus, author_name
from stylome.errors import StylomeError
from stylome.features.tally import blended
from stylome.ingest.duplicates import SHORTEST
from stylome.tasks.accounts.result import Identical, IdenticalPosts
from stylome.text import ragged

Documents = Callable[[list[Any], int | None], Corpus]

_BATCH_WORDS, _QUOTED = 2_000_000, 200
_HOURS = 24
# The population's hours count as this many sessions in everyone's, and no account as more than the second.
_PRIOR_SESSIONS, _MOST_SESSIONS = 24, 40
_LONGEST_LOG_RATIO = np.log(10)
_DATE = re.compile(r"(\d{4})(?:-(\d\d))?(?:-(\d\d))?")


class Activity:
    """Of the accounts `names`, who have so many `words`, from all their posts."""

    def __init__(self, names: Sequence[Any], words: np.ndarray, documents: Documents) -> None:
        self._names, self._words, self._documents = names, words, documents
        self._numbers = {name: number for number, name in enumerate(names)}

    def named(self, patterns: str | Iterable[Any], option: str) -> np.ndarray:
        """A mask of the accounts with these names, in which * and ? are wildcards."""
        mask, numbers = (
            np.zeros(len(self._names), bool),
            {str(name): at for name, at in self._numbers.items()},
        )
        for given in [patterns] if isinstance(patterns, str) else patterns:
            pattern = str(author_name(given))
            is_plain = pattern in numbers or not {"*", "?"} & set(pattern)
            found = (
                {pattern} & numbers.keys()
                if is_plain
                else fnmatch.filter(numbers, pattern.replace("[", "[[]"))
            )
            if not found:
                raise StylomeError(f"No account is called {pattern!r}. Check --{option} against the list.")
            mask[[numbers[name] for name in found]] = True
        if not mask.any():
            raise StylomeError(f"--{option} names no account. Give at least one, or leave it out.")
        return mask

    def since(self, day: str | date) -> np.ndarray:
        """A mask of the accounts whose first dated post is from that day or later."""
        if (first := _day(day)) is None or (isinstance(day, str) and not _DATE.fullmatch(day.strip())):
            raise StylomeError(f"--since {day!r} is not a date. Give one such as 2024-03-01.")
        if not (starts := self._times[0]):
            raise StylomeError("No post has a date, which --since needs. Name the new accounts with --only.")
        mask = np.array([starts.get(number, date.min) >= first for number in range(len(self._names))])
        if not mask.any():
            raise StylomeError(
                f"No account began on {first} or later. The newest began on {max(starts.values())}."
            )
        return mask

    @property
    def has_hours(self) -> bool:
        return bool(self._times[1].any())

    def hours_log_ratio(self, pairs: np.ndarray) -> np.ndarray:
        """For each pair, the natural log ratio of one daily rhythm against two; 0 where either has no times.

        It is the Dirichlet-multinomial Bayes factor, with the population's hours as the prior.
        """
        from scipy.special import gammaln

        hours = blended(self._times[1], [(hour, (hour + 1) % _HOURS) for hour in range(_HOURS)])
        hours *= np.minimum(1, _MOST_SESSIONS / hours.sum(axis=1, keepdims=True).clip(1))
        prior = _PRIOR_SESSIONS * (hours.sum(axis=0) + 1) / (hours.sum() + _HOURS)

        def log_beta(counts: np.ndarray | int) -> np.ndarray:
            return gammaln(prior + counts).sum(axis=-1) - gammaln((prior + counts).sum(axis=-1))

        one, other = hours[pairs.T]
        ratio = log_beta(one + other) - log_beta(one) - log_beta(other) + log_beta(0)
        return ratio.clip(-_LONGEST_LOG_RATIO, _LONGEST_LOG_RATIO).round(9)

    def identical(self, is_wanted: Callable[[list[int]], bool]) -> IdenticalPosts:
        """The sets of accounts that have posts in common, apart from case and spacing."""
        found = [
            np.array([(key, number) for key, number, _, _ in _posts(*batch)], np.int64).reshape(-1, 2)
            for batch in self._batches(range(len(self._names)))
        ]
        keys, owners = np.unique(np.vstack(found), axis=0).T
        repeated = keys[1:][np.diff(keys) == 0]
        posts: dict[int, dict[int, tuple[str, str]]] = defaultdict(dict)
        wanted = set(repeated.tolist())
        for batch in self._batches(np.unique(owners[np.isin(keys, repeated)]).tolist()):
            for key, number, id, text in _posts(*batch):
                if key in wanted:
                    posts[key].setdefault(number, (id, text[:_QUOTED] + "…" * (len(text) > _QUOTED)))
        by_accounts = defaultdict(list)
        for key in sorted(posts):
            by_accounts[tuple(sorted(posts[key]))].append(posts[key])
        return IdenticalPosts(
            Identical(
                [str(self._names[number]) for number in numbers],
                len(own),
                own[0][numbers[0]][1],
                [own[0][number][0] for number in numbers],
            )
            for numbers, own in sorted(by_accounts.items(), key=lambda item: (-len(item[1]), item[0]))
            if is_wanted(list(numbers))
        )

    @cached_property
    def _times(self) -> tuple[dict[int, date], np.ndarray]:
        """Each account's first day, and `(n_accounts, 24)` its sessions: posts of one hour count once."""
        starts: dict[int, date] = {}
        hours = np.zeros((len(self._names), _HOURS))
        for numbers, posts in self._batches(range(len(self._names))):
            sessions = set()
            for number, stamp in zip(numbers, posts.columns.get("date", ()), strict=False):
                if day := _day(stamp):
                    starts[number] = min(day, starts.get(number, day))
                    with suppress(ValueError):
                        # Exact midnight is how a bare date is stored.
                        if (clock := datetime.fromisoformat(str(stamp).strip()).time()) != time():
                            sessions.add((number, day, clock.hour))
            for number, _, hour in sessions:
                hours[number, hour] += 1
        return starts, hours

    def _batches(self, numbers: Sequence[int]) -> Iterator[tuple[list[int], Corpus]]:
        """Posts, with the account of each."""
        for first, stop in parallel.blocks(ragged.offsets_of(self._words[list(numbers)]), _BATCH_WORDS):
            if first < stop:
                posts = self._documents([self._names[number] for number in numbers[first:stop]], None)
                yield [self._numbers[author] for author in posts.authors], posts


def _posts(numbers: list[int], posts: Corpus) -> Iterator[tuple[int, int, str, str]]:
    """Those too long to be the same by chance: a hash, the account, the id and the text."""
    for number, id, text in zip(numbers, posts.ids, posts.texts, strict=True):
        if len(plain := " ".join(text.split())) >= SHORTEST:
            digest = hashlib.blake2b(plain.casefold().encode(errors="replace"), digest_size=7).digest()
            yield int.from_bytes(digest), number, id, plain


def _day(stamp: Any) -> date | None:
    """A year or a month stands for its first day."""
    with suppress(ValueError):
        if parts := _DATE.match(str(stamp).strip()):
            return date(*(int(part or 1) for part in parts.groups()))
    return None
