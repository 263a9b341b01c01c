"""Authors on disk: any number of them, added and removed one at a time, and searched in a moment."""

import os
from collections.abc import Callable, Iterable
from difflib import get_close_matches
from functools import partial
from itertools import chain, islice
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from stylome import parallel, progress
from stylome.corpus import Corpus, Notice, Texts, as_corpus, as_known, author_name
from stylome.errors import StylomeError
from stylome.fingerprint.tally import runs
from stylome.store import adding, merging, repairing
from stylome.store.contents import Kind
from stylome.store.snapshot import Snapshot
from stylome.store.summaries import Addition, Checkup, Listing, Removal, Upgrade
from stylome.store.transaction import Transaction, writing
from stylome.store.workers import Workers, connected
from stylome.text.analysis import analyse

if TYPE_CHECKING:
    from stylome.tasks.attribute.answer import Answers
    from stylome.tasks.links import Links

Item = TypeVar("Item")
Place = str | os.PathLike[str]
Ranking = list[tuple[str, float]]

_QUERY_CHARACTERS = 1 << 18
_SHARE_TEXTS = 100


def _note(notices: list[Notice]) -> None:
    for notice in notices:
        if notice.kind != "removed":
            progress.note(notice.message)


@parallel.single_threaded_blas
class Library:
    """A folder, made by the first write. Any number of threads and processes may use one at once.

    Args:
        path: The folder.
        keep_texts: False starts a library of sketches alone.
        scheduler: The address of a Dask scheduler, or a `distributed.Client`, to spread the work over.

    Example:
        >>> library = stylome.Library("authors.stylome")
        >>> library.add(texts, authors)
        >>> [answer] = library.attribute([letter])
    """

    def __init__(self, path: Place, keep_texts: bool | None = None, scheduler: Any = None) -> None:
        self.path, self.keep_texts, self.scheduler = _folder_of(path), keep_texts, scheduler
        self._snapshot = Snapshot.current(self.path)

    def __repr__(self) -> str:
        return f"<Library of {len(self):,} authors at {self.path}>"

    def __len__(self) -> int:
        return len(self.snapshot().authors)

    def __contains__(self, author: Any) -> bool:
        return self.snapshot().contents.roster.number(str(author_name(author))) is not None

    def __reduce__(self) -> tuple[Any, ...]:
        return Library, (self.path, self.keep_texts)

    @property
    def authors(self) -> list[str]:
        """In order of name."""
        return list(self.snapshot().authors)

    def snapshot(self) -> Snapshot:
        """The library as it stands now, which later writes do not change."""
        self._snapshot = current = Snapshot.current(self.path, self._snapshot)
        return current

    def listing(self) -> Listing:
        store = self.snapshot()
        size = sum(file.size for file in store.contents.files())
        counts = store.document_counts.tolist(), store.words.tolist()
        return Listing(store.contents.kind, list(store.authors), *counts, size)

    def add(self, texts: Texts, authors: Iterable[Any] | None = None) -> Addition:
        """Add texts, new authors' or not. A text that its author already has counts once."""
        return self.add_stream([as_known(texts, authors)])

    def add_stream(self, corpora: Iterable[Corpus]) -> Addition:
        """Add batches, which need not fit in memory together, as one write."""
        return self._add(self._text_kind, lambda workers: corpora, adding.add_documents)

    def add_files(
        self, *sources: Place, on_notices: Callable[[list[Notice]], None] = _note, **options: Any
    ) -> Addition:
        """Add what `stylome.read` would give, with its options, without holding it all in memory."""
        from stylome.store.spreading import known_batches

        paths = [os.fspath(source) for source in sources]
        return self._add(
            self._text_kind, partial(known_batches, paths, options, on_notices), adding.add_documents
        )

    def add_events(self, *sources: Any, **options: Any) -> Addition:
        """Add rows of actor, event and optional weight: files, "-", data frames or lists of tuples."""
        from stylome.ingest.events import read_events
        from stylome.store.actors import add_events

        events = (part for source in sources for part in read_events(source, questioned=False, **options))
        return self._add(lambda held: Kind.events, lambda workers: events, add_events)

    def merge(self, *others: "Library | Place") -> Addition:
        """Add everything in other libraries, which stay as they are."""
        stores = [(other if isinstance(other, Library) else Library(other))._filled() for other in others]
        if not stores or any(store.contents.folder.resolve() == self.path.resolve() for store in stores):
            raise StylomeError(f"Name the libraries to merge into {self.path}, and not that library itself.")

        kinds = {store.contents.kind for store in stores}
        if Kind.events in kinds and len(kinds) > 1:
            raise StylomeError("Some of these libraries hold events and some texts. Merge like with like.")

        def kind(held: Kind | None) -> Kind:
            return next((one for one in (Kind.events, Kind.sketches) if one in kinds), self._text_kind(held))

        return self._add(kind, lambda workers: [store.contents for store in stores], merging.merge)

    def remove(self, *authors: Any) -> Removal:
        """Remove authors, and everything of theirs on the disk."""
        names = sorted({str(author_name(author)) for author in authors})
        if not self.snapshot().manifest:
            self._filled()
        with writing(self.path, self.snapshot) as write:
            roster = write.contents.roster
            remaining = [name for name in names if not write.has_recovered(name)]
            for name in remaining:
                if roster.number(name) is None:
                    near = get_close_matches(name, roster.names, 1)
                    remedy = f"Did you mean {near[0]!r}?" if near else "See `stylome library list`."
                    raise StylomeError(f"There is no author {name!r} in {self.path}. {remedy}")
            write.remove([roster.number(name) or 0 for name in remaining])
        return Removal(names, len(write.contents.roster))

    def upgrade(self) -> Upgrade:
        """Store what a library from an earlier release lacks, as any other write would."""
        self._filled()
        with writing(self.path, self.snapshot) as write:
            pass
        return Upgrade(write.contents.stamp != write.base.stamp, len(write.contents.roster))

    def check(self: "Library | Place") -> Checkup:
        """Read every byte, and tell which files are damaged and whether they can be rebuilt. It writes none.

        Args:
            self: A library or, since a damaged one does not open, its path.

        Returns:
            `is_sound`, `is_repairable`, each damaged file's `faults`, and `unfinished_removal`.

        Example:
            >>> stylome.Library.check("authors.stylome").is_sound
        """
        return repairing.check(_folder_of(self))

    def repair(self: "Library | Place") -> Checkup:
        """Rebuild the damaged files from the rest, as one write that loses nothing.

        Args:
            self: A library or its path.

        Returns:
            The `faults` that were mended.

        Raises:
            StylomeError: A damaged file held the only copy of something. Nothing is written.

        Example:
            >>> stylome.Library.repair("authors.stylome")
        """
        return repairing.repair(_folder_of(self))

    def rank(self, texts: Texts, top: int = 10) -> list[Ranking]:
        """For each text the best authors, with their standardised scores; none for a text with no words."""
        store, questioned = self._holding(events=False), as_corpus(texts)
        if not isinstance(top, Integral) or top < 1:
            raise StylomeError(f"top is {top!r}. Give a whole number of authors, at least 1.")
        if self.scheduler is not None:
            return self._spread("rank", questioned, {"top": top})
        ranked = (store.rank(analyse(run), top) for run in runs(questioned.texts, len, _QUERY_CHARACTERS))
        return [ranking for run in ranked for ranking in run]

    def attribute(self, texts: Texts, per: str | Iterable[Any] | None = None, **options: Any) -> "Answers":
        """Name each text's author among the library's, or say why not.

        Args:
            texts: A list of texts, or a Corpus.
            per: A column of the Corpus, or a value for each text. Texts with one value are one question.
            **options: Those of `Attributor` and of its `attribute`.

        Returns:
            A list with an `Answer` for each text, or for each value of `per`.

        Example:
            >>> answers = library.attribute(stylome.read("posts.csv", questioned=True), per="account")
        """
        from stylome.tasks.attribute.answer import Answers
        from stylome.tasks.attribute.batches import answers_per
        from stylome.tasks.attribute.libraries import attribute_from

        store = self._holding(events=False)
        if per is not None:
            return answers_per(partial(self.attribute, **options), as_corpus(texts), per)
        if self.scheduler is not None:
            return Answers(self._spread("_explained", as_corpus(texts), options))
        return attribute_from(store, texts, **options)

    def attribute_events(self, *sources: Any, **options: Any) -> "Answers":
        """An answer for each actor or session in rows of events; rows with no actor are one stream."""
        from stylome.tasks.events import attribute_events

        return attribute_events(self._holding(events=True), sources, **options)

    def links(self, top: int = 100, **options: Any) -> "Links":
        """The pairs of accounts likeliest to share a writer.

        Args:
            top: How many pairs to list.
            **options: `only`, `against` and `since` limit the pairs; the rest choose features.

        Returns:
            The `links`, each with its evidence, and the `identical` posts.

        Example:
            >>> library.links(only=["new_*"], against=banned).links[0].evidence
        """
        from stylome.tasks.links import find_links

        return find_links(self._holding(events=False), top, **options)

    def _explained(self, texts: Corpus, **options: Any) -> list[Any]:
        """Answers that can leave a worker."""
        return [answer.settled() for answer in self.attribute(texts, **options)]

    def _spread(self, method: str, questioned: Corpus, options: dict[str, Any]) -> list[Any]:
        stamp, results = self.snapshot().stamp, []
        files = {name: options[name] for name in ("tagger", "encoder") if _is_file(options.get(name))}
        options = options | {
            name: Path(file).absolute() for name, file in files.items()
        }  # Workers run elsewhere.
        with (
            connected(self.scheduler) as workers,
            progress.stage("Asking the workers", len(questioned)) as advance,
        ):
            size = min(_SHARE_TEXTS, max(1, len(questioned) // (2 * workers.count)))
            shares = map(questioned.select, runs(range(len(questioned)), lambda row: 1, size))
            for share in workers.map(_ask, ((self.path, stamp, method, share, options) for share in shares)):
                results += share
                advance(len(share))
        return results

    def _text_kind(self, held: Kind | None) -> Kind:
        keeps = held is not Kind.sketches if self.keep_texts is None else self.keep_texts
        return Kind.texts if keeps else Kind.sketches

    def _add(
        self,
        kind: Callable[[Kind | None], Kind],
        source: Callable[[Workers], Iterable[Item]],
        take: Callable[[Transaction, Iterable[Item], Workers, adding.Intake], None],
    ) -> Addition:
        intake = adding.Intake()
        with connected(self.scheduler) as workers:
            items = iter(source(workers))
            first = list(islice(items, 1))  # So that a mistyped source makes no library.
            with writing(self.path, self.snapshot, workers) as write:
                write.require(kind(write.contents.kind))
                take(write, chain(first, items), workers, intake)
        unit = "event" if write.contents.kind is Kind.events else "document"
        counts = intake.added, intake.duplicates, intake.empty, len(intake.authors)
        return Addition(*counts, len(write.contents.roster), unit)

    def _filled(self) -> Snapshot:
        if not (store := self.snapshot()).authors:
            cause = "The library {} holds no authors" if store.manifest else "There is no library at {}"
            raise StylomeError(f"{cause.format(self.path)}. Add texts with `stylome library add`.")
        return store

    def _holding(self, events: bool) -> Snapshot:
        if (store := self._filled()).holds_events != events:
            held, remedy = ("texts", "Leave out --events") if events else ("events", "Ask with --events")
            raise StylomeError(f"The library {self.path} holds {held}. {remedy}, or name another library.")
        return store


def _folder_of(library: Library | Place) -> Path:
    if not isinstance(library, Library | str | os.PathLike):
        raise StylomeError(f"Expected the path of a library, not {type(library).__name__}.")
    return library.path if isinstance(library, Library) else Path(library).absolute()


def _is_file(option: Any) -> bool:
    return isinstance(option, str | os.PathLike) and Path(option).is_file()


_on_worker: dict[Path, Library] = {}


def _ask(task: tuple[Path, str, str, Corpus, dict[str, Any]]) -> list[Any]:
    path, stamp, method, share, options = task
    library = _on_worker.get(path) or _on_worker.setdefault(path, Library(path))
    if library.snapshot().stamp != stamp:
        raise StylomeError(
            f"A worker does not find the same library at {path}. "
            "Put it on a disk that all workers share, and write nothing to it meanwhile."
        )
    return getattr(library, method)(share, **options)
