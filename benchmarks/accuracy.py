"""Score `learned` on wikis left out of its training.

    python benchmarks/accuracy.py SHARED WORK [--shipped]

SHARED holds `data` and `judge`. Models and tasks that are already in WORK are used again.
`--shipped` trains nothing, and scores the shipped model on the wikis that no model has seen.
"""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import mean

from training_folder import lay_out

from linkwright.rank.learned.trees import SHIPPED

LEFT_OUT = {
    "a": ("gdwiki", "garden-en"),
    "b": ("mwlwiki", "kubernetes"),
    "c": ("myvwiki", "schools", "owasp"),
    "d": ("ganwiki", "garden-zh"),
}
WIKIS = ("gdwiki", "mwlwiki", "myvwiki", "ganwiki")
UNSEEN = ("gagwiki", "gomwiki", "kswiki", "jamwiki")
LINKWRIGHT = (sys.executable, "-m", "linkwright")


def output_of(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


class Bench:
    def __init__(self, shared, work):
        self.data, self.work = shared / "data", work
        self.judge = (sys.executable, shared / "judge" / "judge.py")
        self.collections = work / "collections"

    def model_without(self, name):
        if name in UNSEEN:
            return SHIPPED
        if not self.collections.exists():
            lay_out(self.data, self.collections)
        fold = next(fold for fold, names in LEFT_OUT.items() if name in names)
        model = self.work / f"model-{fold}.npz"
        if not model.exists():
            paths = sorted(self.collections.iterdir())
            seen = [path for path in paths if path.name.split(".")[0] not in LEFT_OUT[fold]]
            output_of(*LINKWRIGHT, "train", *seen, "--out", model)
        return model

    def wiki_task(self, kind, wiki):
        task, dump = self.work / f"{kind}-{wiki}", self.data / "wikipedia" / f"{wiki}.xml.bz2"
        if not task.exists():
            older = dump.with_name(f"{wiki}-2008.xml.bz2") if kind == "later" else dump
            output_of(*self.judge, "make", kind, older, task, "--newer", dump)
        verb = "incoming" if kind == "incoming" else "suggest"
        return self.score(verb, task, task / "wiki.xml.bz2", wiki)

    def score(self, verb, task, collection, name):
        run = self.work / f"{task.name}.jsonl"
        options = ("--limit", "250", "--min-score", "0", "--format", "jsonl")
        chosen = ("--pages-from", task / "topics.txt", "--model", self.model_without(name))
        run.write_text(output_of(*LINKWRIGHT, verb, collection, *chosen, *options), "utf-8")
        return json.loads(output_of(*self.judge, "score", task, run))


def show(task, scores):
    measures = ("map", "recall_at_p75", "precision_at_half", "recall_at_half")
    means = (f"{measure} {mean(score[measure] for score in scores):.3f}" for measure in measures)
    print(task, *means, [score["map"] for score in scores], sep="  ", flush=True)


def main(shared, work, *flags):
    bench, is_shipped = Bench(Path(shared), Path(work)), "--shipped" in flags
    for wiki in () if is_shipped else WIKIS:
        bench.model_without(wiki)  # Two at once would spend their time waiting for each other.
    for kind in ("outgoing", "missing", "unlinked", "incoming"):
        with ThreadPoolExecutor(2) as pool:
            show(
                kind,
                list(pool.map(partial(bench.wiki_task, kind), UNSEEN if is_shipped else WIKIS)),
            )
    if is_shipped:
        return
    show("later", [bench.wiki_task("later", "gdwiki")])
    schools = bench.data / "schools-wikipedia"
    show("schools", [bench.score("suggest", schools, schools / "pages.jsonl.xz", "schools")])


if __name__ == "__main__":
    main(*sys.argv[1:])
