import pytest
from toolz import compose_left, last

from games import nim
from games.othello import Board, weighted_discs
from lazytree import alphabeta, force, from_nested, game_tree, minimax, pipe, prune, tuned
from lazytree.errors import PipelineError
from lazytree.observe import compare
from lazytree.ordering import History, update_hints
from lazytree.search import deepen

search = alphabeta(weighted_discs)


def column(rows, name):
    return [row[name] for row in rows]


def test_lists_and_compositions_get_the_published_counts():
    pipelines = {
        "eager": [game_tree, prune(4), force, search],
        "lazy": compose_left(game_tree, prune(4), search),
        "deepened": (game_tree, deepen(search, 4), last),
    }
    rows = compare(Board(), pipelines)
    assert column(rows, "built") == [317, 137, 1 + 4 + 10 + 36 + 136]
    assert column(rows, "evaluated") == [90, 90, 4 + 6 + 25 + 90]
    assert [(row["depth"], row["value"], row["move"]) for row in rows] == [(4, -2, "d3")] * 3


def test_a_presets_boards_and_leaves_are_counted_as_they_happen(monkeypatch):
    played, scored, play = [], [], Board.play
    monkeypatch.setattr(Board, "play", lambda *args: (played.append(1), play(*args))[1])
    preset = tuned(lambda board: (scored.append(board), weighted_discs(board))[1], depth=6)
    (row,) = compare(Board(), {"tuned": preset})
    assert (row["built"], row["evaluated"]) == (len(played) + 1, len(set(map(id, scored))))


def test_no_row_learns_from_another():
    history = History()
    steps = [game_tree(order=history), prune(5), alphabeta(weighted_discs, update_hints(history))]
    first, second = column(compare(Board(), {"first": steps, "second": steps}), "built")
    assert first == second
    pipe(Board(), *steps)
    assert column(compare(Board(), {"trained": steps}), "built") != [first]


def test_rows_go_straight_into_pandas():
    pandas = pytest.importorskip("pandas")
    pipelines = {each.__name__: [from_nested, each()] for each in (minimax, alphabeta)}
    frame = pandas.DataFrame(compare([[7, 9], [6, 8, 1]], pipelines)).set_index("pipeline")
    assert frame["evaluated"].to_dict() == {"minimax": 5, "alphabeta": 3}
    assert frame.drop(columns="move").dtypes.map(pandas.api.types.is_numeric_dtype).all()


@pytest.mark.parametrize(
    ("pipelines", "advice"),
    [
        ([[game_tree, search]], "name the pipelines"),
        ({"opaque": lambda board: None}, "must end in a Result"),
        ({"stream": [game_tree, deepen(search, 2)]}, "deepen and last"),
    ],
)
def test_a_pipeline_that_cannot_be_counted_gets_advice(pipelines, advice):
    with pytest.raises(PipelineError, match=advice):
        compare(Board(), pipelines)


def test_a_rows_depth_is_its_pipelines_though_the_game_ends_sooner():
    (row,) = compare(nim.Board((1,)), {"deep": [game_tree, prune(5), alphabeta()]})
    assert row["depth"] == 5
