"""Share out the work on many pages, and gather the results in the pages' order."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from linkwright.options import RANKING
from linkwright.runtime.workers import Progress, Workers

ITEMS_A_TASK = 32


@dataclass(frozen=True)
class Tasks:
    """Runs one piece of work for each of many items, a few items to a task."""

    workers: Workers
    progress: Progress

    def each[Item, Result](
        self,
        work: Callable[[Item], Result],
        items: Sequence[Item],
        step: tuple[float, float] = (0.0, 1.0),
    ) -> Iterator[Result]:
        """The results in order. `step` is how far along the job is before these, and after."""
        if len(items) <= ITEMS_A_TASK:
            return iter(_each(work, items))
        return self._shared_out(work, items, *step)

    def _shared_out[Item, Result](
        self, work: Callable[[Item], Result], items: Sequence[Item], before: float, after: float
    ) -> Iterator[Result]:
        starts, reached = range(0, len(items), ITEMS_A_TASK), 1.0
        tasks = (partial(_each, work, items[start : start + ITEMS_A_TASK]) for start in starts)
        try:
            for done, results in enumerate(self.workers.results(tasks)):
                self.progress(RANKING, before + (after - before) * done / len(starts))
                yield from results
            reached = after
        finally:
            self.progress(RANKING, reached)


def _each[Item, Result](work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    return list(map(work, items))
