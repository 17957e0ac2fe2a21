"""One evaluation from end to end: topics, trials, measures, files."""

import logging
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from linkwright.errors import LinkwrightError
from linkwright.evaluate.entries import measure_entries, try_entries
from linkwright.evaluate.measures import Runs, measure
from linkwright.evaluate.results import Evaluation, Result
from linkwright.evaluate.saving import RunRows, save_figures, save_qrels, save_runs
from linkwright.evaluate.topics import Topic, sample_topics
from linkwright.evaluate.trials import System, Trials
from linkwright.evaluate.truth import read_truth, topics_from
from linkwright.index.index import Index
from linkwright.options import Orphaning, Task
from linkwright.output.runs import Side
from linkwright.runtime.workers import Workers

_TOPICS_A_TASK = 16
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Experiment:
    """What to evaluate on, how to choose the topics, and where to save the runs."""

    index: Index
    location: str
    workers: Workers
    pages: Sequence[int] | None
    count: int
    seed: int
    truth: Path | None
    orphan: Orphaning
    out: Path | None

    def run(self, planned: dict[Task, list[System]], plots: bool) -> Evaluation:
        started, topics = time.monotonic(), self._topics(list(planned))
        evaluation = Evaluation(Path(self.location).name, self.seed, self.orphan, [], [])
        rows: RunRows = {}
        if self.out:
            self.out.mkdir(parents=True, exist_ok=True)
        for task, own in topics.items():
            _log.info("Evaluating %s on %d topic%s.", task, len(own), "s" * (len(own) != 1))
            if task == "entry":
                trials = self._each(partial(try_entries, self.index), own)
                evaluation.entries.extend(measure_entries([*each for each in trials]))
            else:
                evaluation.results.extend(self._compare(task, own, planned[task], rows))
        if self.out:
            save_runs(rows, Side(self.location, self.index), started, self.out)
            save_figures(evaluation, self.out, plots)
        return evaluation

    def _topics(self, tasks: list[Task]) -> dict[Task, list[Topic]]:
        """Each task's topics. A task that has none is left out."""
        sample = self.pages, self.count, self.seed
        topics: dict[Task, list[Topic]]
        if self.truth:
            links = read_truth(self.index, self.truth)
            topics = {
                t: topics_from(links, t, *sample) for t in tasks if t in ("outgoing", "incoming")
            }
            problem = f"{self.truth} has no true links for these topics and tasks; try --task all."
        else:
            topics = {task: sample_topics(self.index, task, *sample) for task in tasks}
            problem = "There are no links in prose to hide. Give the true links with --truth FILE."
        if not any(topics.values()):
            raise LinkwrightError(problem)
        return {task: own for task, own in topics.items() if own}

    def _compare(
        self, task: Task, topics: list[Topic], systems: list[System], rows: RunRows
    ) -> list[Result]:
        trials = Trials(self.index, systems, self.orphan, keeps_rows=bool(self.out))
        by_topic = self._each(trials.incoming if task == "incoming" else trials.outgoing, topics)
        runs: Runs = {}
        for system, own in zip(systems, zip(*by_topic, strict=True), strict=True):
            runs[system.name] = [trial.answers for trial in own]
            rows.setdefault(task, {})[system.name] = [row for trial in own for row in trial.rows]
        if self.out:
            save_qrels(self.index, task, topics, self.out)
        return measure(self.index, task, topics, runs)

    def _each[Outcome](
        self, attempt: Callable[[Topic], Outcome], topics: list[Topic]
    ) -> list[Outcome]:
        starts = range(0, len(topics), _TOPICS_A_TASK)
        tasks = (partial(_attempt_all, attempt, topics[at : at + _TOPICS_A_TASK]) for at in starts)
        return [*outcomes for outcomes in self.workers.results(tasks)]


def _attempt_all[Outcome](
    attempt: Callable[[Topic], Outcome], topics: list[Topic]
) -> list[Outcome]:
    return list(map(attempt, topics))
