"""Time the server: python benchmarks/server.py DATA_FOLDER [GROWN_DUMP]

DATA_FOLDER holds wikipedia/mwlwiki*.xml.bz2. GROWN_DUMP is a larger wiki, for the first card.
"""

import json
import os
import random
import secrets
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from statistics import median
from urllib.parse import quote, urlsplit

import psutil

import linkwright

PAGES, CLIENTS, SECONDS = 500, 32, 30
TOKEN = secrets.token_urlsafe()
HEADERS = {"Content-Type": "application/json", "Authorization": f"Bearer {TOKEN}"}
ROUTES = {
    "/api/suggest": "/api/suggest?page={}",
    "Add a link": "/v1/linkrecommendations/wikipedia/mwl/{}",
}


@contextmanager
def serving(collection):
    line = [sys.executable, "-m", "linkwright", "serve", collection, "--port", "0"]
    environment = os.environ | {"LINKWRIGHT_TOKEN": TOKEN}
    with subprocess.Popen(line, env=environment, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield urlsplit(server.stdout.readline()).netloc
        finally:
            server.terminate()


def fetch(connection, path, body=None):
    connection.request("POST" if body else "GET", path, body, HEADERS)
    reply = connection.getresponse()
    if reply.status != 200:
        raise HTTPException(f"{reply.status} {reply.read()}")
    return reply.read()


def milliseconds(call, *arguments):
    start = time.perf_counter()
    call(*arguments)
    return 1000 * (time.perf_counter() - start)


def cpu_milliseconds(call, pages):
    """The mean, for this process and the server together."""
    processes = [psutil.Process(), *psutil.Process().children()]
    start = sum(sum(process.cpu_times()[:2]) for process in processes)
    for page in pages:
        call(page)
    end = sum(sum(process.cpu_times()[:2]) for process in processes)
    return 1000 * (end - start) / len(pages)


def overhead(linker, address, pages):
    connection = HTTPConnection(address)

    def request(path, page):
        return fetch(connection, path.format(quote(page)))

    calls = [linker.suggest, *(partial(request, path) for path in ("/healthz", *ROUTES.values()))]
    # The calls take turns, so that a busy machine slows them alike.
    rounds = [[milliseconds(call, page) for call in calls] for page in pages]
    compare("Median time", *map(median, zip(*rounds, strict=True)))
    connection.close()  # The server would drop it as idle during the Python calls.
    compare("Mean CPU time", *(cpu_milliseconds(call, pages) for call in calls))


def compare(measure, call, health, *requests):
    print(f"{measure}: Python call {call:.2f} ms, /healthz {health:.2f} ms")
    for name, request in zip(ROUTES, requests, strict=True):
        print(f"  {name} {request:.2f} ms, {request / (call + health):.2f} times their sum")


def load(address, pages):
    deadline = time.monotonic() + SECONDS

    def client(seed):
        chance, connection, outcomes = random.Random(seed), HTTPConnection(address), Counter()
        while time.monotonic() < deadline:
            path = chance.choice(list(ROUTES.values())).format(quote(chance.choice(pages)))
            try:
                fetch(connection, path)
                outcomes["answers"] += 1
            except OSError, HTTPException:
                connection.close()
                outcomes["errors"] += 1
        return outcomes

    with ThreadPoolExecutor(CLIENTS) as clients:
        total = sum(clients.map(client, range(CLIENTS)), Counter())
    print(f"{CLIENTS} clients, {SECONDS} s: {total['answers']:,} answers, {total['errors']} errors")


def first_card(address):
    connection, start = HTTPConnection(address), time.perf_counter()
    while True:
        queue = json.loads(fetch(connection, "/api/review/queue", "{}"))
        if queue["cards"] or queue["scored"] == queue["total"]:
            break
    scored = f"{queue['scored']:,} of {queue['total']:,} pages scored"
    print(f"First card after {time.perf_counter() - start:.2f} s, with {scored}")


if __name__ == "__main__":
    dump = next(Path(sys.argv[1]).glob("wikipedia/mwlwiki*.xml.bz2"))
    wiki = linkwright.open(dump)
    sample = random.Random(0).sample(wiki.index().ids.strings(), PAGES)
    with serving(dump) as netloc:
        overhead(wiki, netloc, sample)
        load(netloc, sample)
    for grown in sys.argv[2:]:
        with serving(grown) as netloc:
            first_card(netloc)
