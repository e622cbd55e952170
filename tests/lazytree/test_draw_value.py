"""Games whose outcomes are not centred on 0, written as a stranger would write them."""

from dataclasses import dataclass, replace
from itertools import islice
from random import Random

import pytest
from attrs import evolve, frozen
from hypothesis import given, settings
from hypothesis import strategies as st
from toolz import last

from games import tictactoe
from lazytree import (
    MAX,
    MIN,
    Node,
    alphabeta,
    from_nested,
    game_tree,
    mcts,
    minimax,
    pipe,
    prune,
    tuned,
)
from lazytree.arena import Seat, analyse, at_random, book_from_games, match, play, varied
from lazytree.checks import check_game
from lazytree.endgames import EndgameTable, endgame_leaves, retrograde
from lazytree.errors import DrawValueError, LazytreeError
from lazytree.horizons import keep_best
from lazytree.learn import Memory, by_rote, examples, generalisation, studied
from lazytree.observe import trace
from lazytree.search import BestMoves, MTDf, score, transposition_table
from lazytree.tracing.narration import narrate
from tests.toys import expectation, finite_graphs, graphs, nested_lists, worth


@dataclass(frozen=True)
class Collect:
    """Take up to ten coins, or stop. The score is one more than the coins."""

    coins: int = 0
    stopped: bool = False
    turn = MAX
    players = ("You",)

    def moves(self):
        return ["take", "stop"] if self.outcome() is None else []

    def play(self, move):
        if move not in self.moves():
            raise ValueError(f"cannot {move} now")
        return replace(self, coins=self.coins + (move == "take"), stopped=move == "stop")

    def outcome(self):
        return 1 + self.coins if self.stopped or self.coins == 10 else None


@dataclass(frozen=True)
class Chase:
    """A runner on a ring of 7 earns 100 a step. Being caught costs 50, and ends the run."""

    runner: int = 0
    ghost: int = 3
    steps: int = 0
    turn: object = MAX

    def moves(self):
        return [1, -1] if self.outcome() is None else []

    def play(self, step):
        if self.turn is MAX:
            return replace(self, runner=(self.runner + step) % 7, steps=self.steps + 1, turn=MIN)
        return replace(self, ghost=(self.ghost + step) % 7, turn=MAX)

    def outcome(self):
        if self.runner == self.ghost:
            return earned(self) - 50
        return earned(self) if self.steps == 12 else None


class ChaseForPoints(Chase):
    draw_value = None


def earned(chase):
    return 100 * chase.steps


@frozen
class Silent:
    """Another game, with `scale` times its outcomes and a `shift` on top."""

    inner: object = tictactoe.Board()
    shift: float = 0.5
    scale: float = 0.5

    @property
    def turn(self):
        return self.inner.turn

    def moves(self):
        return self.inner.moves()

    def play(self, move):
        return evolve(self, inner=self.inner.play(move))

    def outcome(self):
        return None if (end := self.inner.outcome()) is None else self.scale * end + self.shift


@frozen
class Shifted(Silent):
    @property
    def draw_value(self):
        return self.shift


def number(state):
    return state.inner.number + state.shift


def lines(state):
    return tictactoe.open_lines(state.inner) + state.shift


def cells(state):
    return {str(at): "O.X".index(cell) - 1 for at, cell in enumerate(state.inner.cells)}


shifts = st.sampled_from([-1000, -2, -1, 0.5, 1, 2, 32])

SEARCHES = {
    "minimax": lambda depth: [game_tree, prune(depth), minimax(number)],
    "alphabeta": lambda depth: [game_tree, prune(depth), alphabeta(number)],
    "tuned": lambda depth: [tuned(number, depth=depth)],
    "no evaluator": lambda depth: [tuned(depth=depth)],
    "ranked": lambda depth: [tuned(number, depth=depth, driver=BestMoves(2))],
    "mtdf": lambda depth: [
        game_tree,
        prune(depth),
        alphabeta(number, transposition_table(), MTDf()),
    ],
    "plausible": lambda depth: [game_tree, keep_best(number, 2), prune(depth), alphabeta(number)],
}


@pytest.mark.parametrize("name", SEARCHES)
@settings(max_examples=60)
@given(graphs, shifts, st.integers(1, 5))
def test_a_constant_on_every_outcome_and_estimate_changes_no_move(name, spot, shift, depth):
    plain, shifted = (pipe(Shifted(spot, each, 1), *SEARCHES[name](depth)) for each in (0, shift))
    assert (shifted.line, shifted.value, shifted.solved) == (
        plain.line,
        plain.value + shift,
        plain.solved,
    )


@settings(max_examples=40)
@given(finite_graphs, shifts)
def test_a_constant_changes_no_move_and_no_proof_of_mcts(spot, shift):
    search = mcts(simulations=60)
    plain, shifted = (pipe(Shifted(spot, each, 1), game_tree, search, last) for each in (0, shift))
    assert (shifted.move, shifted.solved) == (plain.move, plain.solved)


@settings(max_examples=60)
@given(graphs, shifts)
def test_a_constant_changes_no_winner_and_no_distance_in_a_table(spot, shift):
    plain, shifted = (retrograde(at := Shifted(spot, each, 1))[at] for each in (0, shift))
    assert (shifted.winner, shifted.distance) == (plain.winner, plain.distance)
    assert shifted.outcome == plain.outcome + shift


@settings(max_examples=150)
@given(graphs, st.sampled_from([-1000, -20, 20, 1000]), st.integers(1, 4))
def test_a_game_that_does_not_declare_its_draw_gets_a_best_move_or_a_refusal(spot, shift, depth):
    try:
        found = pipe(Silent(spot, shift, 1), game_tree, prune(depth), alphabeta(number))
    except DrawValueError:
        return
    # With no estimate beside the outcomes, only the haste of a win may differ.
    assert worth(spot.play(found.move), depth, 1) == pytest.approx(worth(spot, depth), abs=depth)


def test_a_lone_player_takes_eleven_points_and_not_one():
    assert pipe(Collect(), game_tree, prune(1), alphabeta(lambda _: 11)).line == ("take",)
    found = pipe(Collect(), game_tree, mcts(simulations=1000), last)
    assert found.move == "take"
    assert found.value == 11 or not found.solved


def test_points_compare_as_numbers_once_the_game_says_so():
    steps = game_tree, prune(2), alphabeta(earned)
    found = pipe(ChaseForPoints(2, 3, 4), *steps)
    assert (found.move, found.value) == (-1, 500)
    with pytest.raises(DrawValueError, match=r"Chase does not say who wins.*draw_value"):
        pipe(Chase(2, 3, 4), *steps)


def test_what_does_not_depend_on_the_draw_needs_no_declaration():
    assert tuned()(Silent(tictactoe.Board.parse("4"))).value == 0.5
    assert pipe(Silent(), game_tree, prune(2), alphabeta(lines)).move == 4
    found = pipe(Silent(tictactoe.Board.parse("4 0 8 2 1 7")), game_tree, mcts(), last)
    assert (found.value, found.solved) == (0.5, True)


@pytest.mark.parametrize(
    "work",
    [
        retrograde,
        lambda start: match(start, tuned(depth=9), at_random(), games=2),
        lambda start: analyse(start, "4 1 0 8 3 5 6", lines),
        lambda start: book_from_games(start, ["4 1 0 8 3 5 6"]),
        lambda start: list(trace(start, game_tree, alphabeta())),
        lambda start: studied([start], lines, Memory()),
    ],
)
def test_whatever_names_a_winner_asks_for_the_declaration(work):
    with pytest.raises(DrawValueError, match="draw_value"):
        work(Silent())


def test_a_centred_game_needs_no_declaration_even_where_one_side_is_sure_to_win():
    @frozen
    class Bare(Silent):
        inner: object
        shift: float = 0
        scale: float = 1

    search = [game_tree, prune(2), alphabeta(lambda state: 10 * lines(state))]
    for seed in range(20):
        *_, end = play(Bare(tictactoe.Board()), search, at_random(), seed=seed)
        *_, model = play(Shifted(shift=0, scale=1), search, at_random(), seed=seed)
        assert end.state.inner == model.state.inner


def test_a_game_scored_in_halves_is_tic_tac_toe(tmp_path):
    retrograde(Shifted()).save(tmp_path / "t.json")
    table = EndgameTable.load(tmp_path / "t.json")
    winners = [each.winner for each in table.verdicts()]
    assert [winners.count(side) for side in (MAX, None, MIN)] == [2936, 1068, 1474]
    lost = Shifted(tictactoe.Board.parse("1 4 7 0"))
    assert pipe(lost, game_tree, endgame_leaves(table), alphabeta()).value == 0

    halves, whole = (
        match(each, tuned(depth=9), at_random(), games=5, plies=0)
        for each in (Shifted(), Shifted(shift=0, scale=1))
    )
    assert (halves.wins, halves.draws, halves.losses) == (whole.wins, whole.draws, 0)
    assert halves.margin == whole.margin / 2
    assert analyse(Shifted(), "1 4 7 0 2 8", lines).loser is MAX


def test_nobody_wins_a_match_for_points_and_the_margin_tells_the_players_apart():
    tally = match(ChaseForPoints(), tuned(earned, depth=4), at_random(), games=20)
    assert (tally.wins, tally.losses) == (0, 0)
    assert tally.margin > 0


def test_slack_gives_up_no_draw_for_a_loss_that_is_worth_zero():
    threatened = Shifted(tictactoe.Board.parse("0 4 8 1"))
    loose = varied(tuned(lines, depth=2, driver=BestMoves()), slack=99)
    assert {Seat(Random(seed)).ask(loose, threatened).move for seed in range(20)} == {7}


def test_a_trace_names_the_right_winner():
    ending = Shifted(tictactoe.Board.parse("0 4 8 1 6"))
    told = {moment.why for moment in narrate(trace(ending, game_tree, prune(1), alphabeta(lines)))}
    assert any("MIN has won, for a score of L(0)@1" in (each or "") for each in told)
    assert score(Node(ending.play(7), ply=1)) == (-1, 0, 1)


def test_rote_and_generalisation_learn_the_same_under_any_constant():
    def learned(shift):
        start = Shifted(shift=shift, scale=1)
        game = [each.state for each in play(start, at_random(), seed=3)]
        memory = studied(game, lines, Memory())
        rivals = last(islice(generalisation(start, cells, plies=2), 6))
        moves = [by_rote(lines, memory, depth=1)(state).move for state in game]
        return moves, rivals.streak, rivals.takeovers, rivals.alpha.weights

    assert learned(0) == learned(32)


@pytest.mark.parametrize("hidden", [(), 4])
def test_fitted_evaluators_move_with_the_constant(hidden, tmp_path):
    from lazytree.learn import least_squares, temporal_differences

    def estimates(shift):
        start = Shifted(shift=shift, scale=1)
        games = [[p.move for p in play(start, at_random(), seed=n)][1:] for n in range(40)]
        fit = least_squares(examples(start, games), cells, hidden=hidden, passes=3)
        fit.save(tmp_path / "w.json")
        fit = type(fit).load(tmp_path / "w.json", cells)
        td = next(temporal_differences(start, cells, hidden=hidden, batch=1, plies=0))
        return [each(start.play(move)) - shift for each in (fit, td) for move in range(9)]

    assert estimates(32) == pytest.approx(estimates(0), abs=1e-3)


@settings(max_examples=30)
@given(nested_lists)
def test_mcts_proves_the_minimax_value_of_plain_numbers_and_no_first_positive_one(lists):
    found = pipe(lists, from_nested, mcts(simulations=20_000), last)
    assert (found.value, found.solved) == (expectation(from_nested(lists).value.state), True)


def test_a_search_of_ones_own_that_calls_score_is_as_safe_as_ours():
    def greedy(state, evaluate):
        return max(state.moves(), key=lambda move: score(Node(state.play(move)), evaluate))

    assert greedy(Collect(), lambda _: 11) == "take"
    assert greedy(ChaseForPoints(2, 3, 4), earned) == -1
    with pytest.raises(DrawValueError, match="draw_value"):
        greedy(Chase(2, 3, 4), earned)


def test_check_tells_of_a_missing_declaration_and_a_method_is_no_declaration():
    class Called(Silent):
        def draw_value(self):
            return 0.5

    assert "needs a draw_value" in check_game(Silent(), trials=1)
    assert "draw_value" not in check_game(Shifted(), trials=1)
    with pytest.raises(LazytreeError, match=r"Called\.draw_value must be a number or None"):
        game_tree(Called())


@pytest.mark.parametrize("names", [("You",), ("You", "Nobody")])
def test_points_that_random_play_never_finds_bring_no_wrong_move_and_no_false_proof(names):
    class Cash(Collect):
        players = names

        def outcome(self):
            return 1 if self.stopped else 50 if self.coins == 30 else None

    with pytest.raises(DrawValueError, match="draw_value"):
        pipe(Cash(), game_tree, prune(1), alphabeta(lambda _: 50))
    found = pipe(Cash(), game_tree, mcts(simulations=20_000), last)
    assert (found.move, found.value, found.solved) == ("take", 50, True)


def test_a_class_that_raises_without_arguments_has_no_start_to_go_by():
    class Fussy(Silent):
        def __init__(self, inner=None, shift=0, scale=1):
            if inner is None:
                raise ValueError("give me a board")
            super().__init__(inner, shift, scale)

    assert retrograde(start := Fussy(tictactoe.Board.parse("4 1")))[start].winner is MAX


def test_a_zero_that_is_all_that_random_play_shows_is_not_taken_for_a_draw():
    class Lock(Collect):
        players = "Picker", "Keeper"

        def outcome(self):
            return 0 if self.stopped else 1 if self.coins == 30 else None

    with pytest.raises(DrawValueError, match="draw_value"):
        tuned(depth=2)(Lock())
    with pytest.raises(DrawValueError, match="draw_value"):
        match(Lock(), at_random(), at_random(), games=2)
    assert "needs a draw_value" in check_game(Lock(), trials=1)
