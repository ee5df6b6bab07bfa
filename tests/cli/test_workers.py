import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

# A program of its own, since the pool forks only from a process with one thread.
JOBS = """
import operator, os, signal, sys, threading, time
from inkwise.batch import find_files
from inkwise.cli.progress import each_file

def pages_seen(source):
    if source.path.stem == "fatal":
        os.kill(os.getpid(), signal.SIGKILL)
    return [[page.number for page in source.pages()]]

if __name__ == "__main__":
    if sys.argv[1] == "spawn":
        threading.Thread(target=time.sleep, args=[600], daemon=True).start()
    for source, parts in each_file(pages_seen, find_files(["in"]), 2, operator.iadd):
        print(source.relative, parts)
"""


def run_jobs(start):
    Path("jobs.py").write_text(JOBS)
    return subprocess.run([sys.executable, "jobs.py", start], capture_output=True, text=True, timeout=300)


@pytest.mark.parametrize("start", ["fork", "spawn"])
def test_a_killed_worker_fails_only_its_file(write_pages, start):
    for name in ("a", "fatal", "more/fatal", "z"):
        write_pages(f"in/{name}.jsonl")
    done = run_jobs(start)
    assert done.stdout.splitlines() == ["a.jsonl [[1]]", "z.jsonl [[1]]"]
    assert [line.partition(": a worker was killed")[0] for line in done.stderr.splitlines()] == [
        "inkwise: in/fatal.jsonl",
        "inkwise: in/more/fatal.jsonl",
    ]


def test_a_file_that_is_most_of_the_work_is_shared_by_pages(write_pages):
    dots = {"strokes": [{"x": [n], "y": [0]} for n in range(600)], "kinds": None, "groups": []}
    write_pages("in/long.jsonl", *[dots] * 5)
    write_pages("in/short.jsonl", dots, dots, dots)
    assert run_jobs("fork").stdout.splitlines() == [
        "long.jsonl [[1, 2], [3, 4], [5]]",
        "short.jsonl [[1, 2, 3]]",
    ]


@pytest.mark.parametrize("arguments", [["analyze", "--json"], ["find", "arrow", "--limit", 3]])
def test_a_shared_file_gives_what_one_process_does(command, write_pages, arguments):
    write_pages("p.jsonl", *[{}] * 8)
    one, two = (command(*arguments, "p.jsonl", "-j", jobs) for jobs in (1, 2))
    assert one.stdout == two.stdout != ""


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_a_stopped_run_leaves_no_output_and_no_worker(example_xopp, stop, status):
    Path("in").mkdir()
    for number in range(500):
        Path(f"in/{number}.xopp").write_bytes(example_xopp)
    process = subprocess.Popen(
        [sys.executable, "-m", "inkwise", "analyze", "in", "-o", "out.html", "-j", "2"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # background jobs ignore it
    )
    process.stdout.readline()
    os.killpg(process.pid, stop)
    _, errors = process.communicate(timeout=60)  # which ends only when the workers have
    assert (process.returncode, errors) == (status, b"")
    assert [path.name for path in Path().iterdir()] == ["in"]
