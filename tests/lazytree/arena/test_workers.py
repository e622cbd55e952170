import json
import subprocess
import sys
import threading
import time
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

import pytest

from games import othello
from lazytree import LazytreeError, tuned
from lazytree.arena import at_random, book_from_search, tournament
from lazytree.parallel import Processes, split
from tests.lazytree.arena.entrants import OWN_FILE, dies, dies_once, first_move, mixed_field, spins


@pytest.fixture(scope="module")
def cluster():
    distributed = pytest.importorskip("distributed")
    quiet = {"dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", **quiet
    ) as it:
        yield it


def file_of(path, executor):
    list(tournament(othello.Board6(), mixed_field(), games=4, seed=7, executor=executor, path=path))
    return path.read_bytes()


@pytest.fixture(scope="module")
def serial_file(tmp_path_factory):
    return file_of(tmp_path_factory.mktemp("serial") / "games", None)


def against_the_first_move(player, executor, **settings):
    players = {"one": player, "other": first_move}
    return list(tournament(othello.Board4(), players, games=6, executor=executor, **settings))


def lazytree(*args, cwd):
    command = [sys.executable, "-m", "lazytree", *args, "--json"]
    return json.loads(subprocess.check_output(command, cwd=cwd))


@pytest.mark.parametrize(
    "kind", [Processes, ThreadPoolExecutor, lambda n: ProcessPoolExecutor(n, get_context("spawn"))]
)
def test_one_seed_gives_the_same_file_on_any_executor(tmp_path, kind, serial_file):
    with kind(2) as executor:
        assert file_of(tmp_path / "parallel", executor) == serial_file


def test_dask_gives_the_same_records_and_replaces_a_dead_worker(cluster, tmp_path, serial_file):
    """One test, so that one process starts the cluster."""
    with cluster.get_client() as client:
        executor = client.get_executor(pure=False)
        assert file_of(tmp_path / "dask", executor) == serial_file
        survivors = against_the_first_move(dies_once(str(tmp_path / "died")), executor)
        assert survivors == against_the_first_move(at_random(), None)
        assert {each.reason for each in against_the_first_move(spins, executor, timeout=0.2)} == {
            "took more than 0.2 s over a move"
        }

    # The workers were started elsewhere, and cannot import this file.
    (tmp_path / "own.py").write_text(OWN_FILE)
    match = "match", "own.py:Stones", "own.py:mine", "random", "--games", "8", "--output"
    places = {
        "here": [],
        "jobs": ["--jobs", "2"],
        "far": ["--scheduler", cluster.scheduler_address],
    }
    tables = [lazytree(*match, name, *options, cwd=tmp_path) for name, options in places.items()]
    assert tables[0] == tables[1] == tables[2]
    assert tables[0]["forfeits"] == 0
    assert len({(tmp_path / name).read_bytes() for name in places}) == 1
    solved = lazytree("solve", "own.py:Stones", *places["far"], cwd=tmp_path)
    assert (solved["value"], solved["move"]) == (1, "take3")


def test_a_dead_workers_game_is_played_again(tmp_path):
    with Processes(2) as executor:
        records = against_the_first_move(dies_once(str(tmp_path / "died")), executor)
    assert (tmp_path / "died").exists()
    assert records == against_the_first_move(at_random(), None)


def test_a_player_that_kills_every_worker_forfeits():
    with Processes(1) as executor:
        players = {"other": first_move, "one": dies}
        (record,) = tournament(othello.Board4(), players, games=1, plies=0, executor=executor)
    assert (record.moves, record.points, record.reason) == (
        ("b1",),
        1,
        "ended its worker's process",
    )


def test_leaving_the_block_ends_a_worker_that_loops_in_c_code():
    with Processes(1) as executor:
        executor.submit(int).result()
        task = executor.submit(eval, "sum(__import__('itertools').repeat(0))")
        time.sleep(0.2)
    assert isinstance(task.exception(), BrokenExecutor)


def test_a_pool_that_cannot_replace_a_worker_is_reported():
    pool = ProcessPoolExecutor(1, get_context("spawn"))
    with pool, pytest.raises(LazytreeError, match=r"replace it: lazytree\.parallel\.Processes"):
        against_the_first_move(dies, pool)


def test_a_player_that_cannot_travel_is_reported():
    lock = threading.Lock()
    with ThreadPoolExecutor() as executor, pytest.raises(LazytreeError, match="cannot be sent"):
        against_the_first_move(lambda state: lock, executor)


def test_a_search_and_a_book_are_the_same_on_processes():
    search = tuned(othello.weighted_discs, depth=4)
    state = othello.Board.parse("f5d6c3")
    with Processes(2) as executor:
        assert split(search, executor)(state) == split(search, None)(state)
        assert book_from_search(state, search, max_plies=2, executor=executor) == book_from_search(
            state, search, max_plies=2
        )


TOURNAMENT = "tournament", "othello6", "random", "alphabeta:depth=1", "tuned:nodes=9", "--games=40"


@pytest.fixture(scope="module")
def uninterrupted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    return lazytree(*TOURNAMENT, "--output", "whole", cwd=folder), (folder / "whole").read_bytes()


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_killed_tournament_resumes_to_the_same_table_and_leaves_no_worker(
    tmp_path, jobs, uninterrupted
):
    path = tmp_path / "killed"
    command = [sys.executable, "-m", "lazytree", *TOURNAMENT, "--output", path, "--jobs", jobs]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as run:
        while run.poll() is None and not (path.exists() and path.read_bytes().count(b"\n") > 9):
            time.sleep(0.005)
        run.kill()
        run.communicate(timeout=60)  # the pipes end only when every worker has
    assert 9 < path.read_bytes().count(b"\n") < 121
    path.write_bytes(path.read_bytes()[:-40])
    table = lazytree(*TOURNAMENT, "--output", "killed", cwd=tmp_path)
    assert (table, path.read_bytes()) == uninterrupted
