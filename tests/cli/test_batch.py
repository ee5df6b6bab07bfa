import os
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice

from distributed import Client, LocalCluster

import inkwise
from inkwise import batch, search
from inkwise.formats import export


def test_folders_give_notes_files_once_each(archive):
    os.mkfifo(archive / "pipe.json")
    files = batch.find_files([archive, archive / "week/../a.xopp"])
    assert [file.relative.as_posix() for file in files] == ["a.xopp", "b.xopp", "package.json", "week/a.xopp"]


def test_a_named_file_stays_named_though_its_folder_is_searched_too(archive):
    files = batch.find_files(["notes/package.json", archive])
    assert [file.path.name for file in files if file.is_named] == ["package.json"]


def test_tasks_are_taken_only_as_values_are_used():
    tasks = count()
    with ThreadPoolExecutor(2) as pool:
        assert list(islice(batch.ordered_map(str, tasks, pool, in_flight=4), 3)) == ["0", "1", "2"]
    assert next(tasks) == 6


def test_an_unexpected_fault_fails_only_its_file(archive):
    outcomes = list(batch.run(lambda source: 1 / (source.path.stem != "b"), batch.find_files([archive])))
    assert [outcome.value for outcome in outcomes] == [1, None, 1, 1]
    assert outcomes[1].error.startswith(f"{archive / 'b.xopp'}: ZeroDivisionError")


def test_a_dask_cluster_gives_what_one_process_does(archive, reader):
    local = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
    }
    with LocalCluster(n_workers=1, threads_per_worker=2, **local) as cluster, Client(cluster) as client:
        outcomes = list(batch.analyze_files([archive], client.get_executor(), only="drawing"))
        found = search.find("house", [archive], client.get_executor(), reader=reader)
        (first, *_) = batch.export_files([archive], "out.txt", client.get_executor(), reader=reader)
    read_here = inkwise.analyze(inkwise.read(first.source.path).pages[0], read=True)
    assert first.value[0].read_bytes() == export([read_here], ".txt") != b""
    assert found == search.find("house", [archive], reader=reader, cache=False)
    assert (len(found.hits) >= 2, len(found.errors)) == (True, 1)
    assert outcomes == list(batch.analyze_files([archive], only="drawing"))
    assert [bool(outcome.error) for outcome in outcomes] == [False, True, False]
    assert set(outcomes[0].value[0]["kinds"]) == {"drawing"}
