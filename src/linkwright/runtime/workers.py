"""Run tasks on every core or on a cluster, a few at a time, and tell how far along they are."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, wait
from contextlib import closing
from itertools import chain, islice
from typing import Any

from linkwright.errors import LinkwrightError, UsageError
lazy from linkwright.runtime.cluster import connected
lazy from linkwright.runtime.processes import shared_pool

Progress = Callable[[str, float], None]
"""Hears a step's name and how much of it is done, from 0 to 1."""

Task = Callable[[], Any]

MANY_TASKS = 4
"""The fewest that are worth other processes."""

_Results = Generator[Any]
_Pending = deque[tuple[Task, Future[Any]]]
_TASKS_AHEAD = 3


def _nothing() -> None:
    pass


class Workers:
    """Runs tasks in a pool of processes or on a cluster.

    A task may be pickled and may be run twice, so it must change nothing in this process.
    """

    def __init__(
        self,
        count: int | None = None,
        progress: Progress | None = None,
        scheduler: str | None = None,
    ) -> None:
        if count is not None and count < 1:
            raise UsageError("workers must be at least 1")
        self.scheduler = scheduler
        self.count = count or os.process_cpu_count() or 1
        self._progress = progress or (lambda step, done: None)

    def results[Result](self, tasks: Iterable[Callable[[], Result]]) -> Iterator[Result]:
        """The tasks' results, in order."""
        are_many, tasks = _are_many(tasks)
        if are_many and not self.scheduler:
            yield next(tasks)()  # This compiles the kernels, once for all the workers.
        yield from self.for_job(is_large=are_many)._results(tasks)

    def run(self, step: str, tasks: Sequence[Task], after_each: Task = _nothing) -> None:
        """Run one step of a job. `after_each` is called here, in the order of the tasks."""
        self._follow(step, tasks, deque([1 / len(tasks)] * len(tasks)), after_each)

    def run_stream(
        self, step: str, tasks: Iterable[tuple[Task, float]], warm_up: Task, after_each: Task
    ) -> None:
        """As `run`, for tasks that come with their share of the step. `warm_up` compiles here."""
        shares: deque[float] = deque()

        def noted() -> Iterator[Task]:
            for task, share in tasks:
                shares.append(share)
                yield task

        are_many, stream = _are_many(noted())
        if are_many and not self.scheduler:
            warm_up()
        self.for_job(is_large=are_many)._follow(step, stream, shares, after_each)

    def for_job(self, *, is_large: bool) -> Workers:
        """These workers, or for a small job this process alone. A cluster takes any job."""
        return self if is_large else Workers(1, self._progress, self.scheduler)

    def _follow(
        self, step: str, tasks: Iterable[Task], shares: deque[float], after_each: Task
    ) -> None:
        self._progress(step, done := 0.0)
        try:
            with closing(self._results(iter(tasks))) as results:
                for _ in results:
                    after_each()
                    done += shares.popleft()
                    self._progress(step, min(done, 0.999))
        finally:
            self._progress(step, 1.0)

    def _results(self, tasks: Iterator[Task]) -> _Results:
        if self.scheduler:
            with connected(self.scheduler) as cluster:
                for _, future in _submitted(tasks, cluster.submit, cluster.threads(), deque()):
                    yield future.result()
        elif self.count == 1:
            yield from (task() for task in tasks)
        else:
            yield from _from_pool(tasks, self.count)


def _are_many(tasks: Iterable[Task]) -> tuple[bool, Iterator[Task]]:
    """Are the tasks worth other processes? They are handed back too."""
    tasks = iter(tasks)
    first = list(islice(tasks, MANY_TASKS))
    return len(first) == MANY_TASKS, chain(first, tasks)


def _from_pool(tasks: Iterator[Task], count: int) -> _Results:
    """Results from the pool's processes, and from this one for as long as they are starting."""
    pool, pending = shared_pool(count), _Pending()
    while not (pool and pool.is_ready()):
        if not (task := next(tasks, None)):
            return
        yield task()
    try:
        for task, future in _submitted(tasks, pool.submit, count, pending):
            # An index that has been replaced cannot be opened any more, but is still mapped here.
            yield task() if isinstance(future.exception(), FileNotFoundError) else future.result()
    except BrokenExecutor as error:
        raise LinkwrightError("A worker died. Fewer --workers need less memory.") from error
    finally:
        # No task may still be writing when its caller clears up.
        wait([future for _, future in pending if not future.cancel()])


def _submitted(
    tasks: Iterable[Task], submit: Callable[[Task], Future[Any]], width: int, pending: _Pending
) -> Iterator[tuple[Task, Future[Any]]]:
    """Each task with its future. Few are drawn ahead, into `pending`, so memory stays bounded."""
    for task in tasks:
        pending.append((task, submit(task)))
        if len(pending) > _TASKS_AHEAD * width:
            yield pending[0]
            pending.popleft()
    while pending:
        yield pending[0]
        pending.popleft()
