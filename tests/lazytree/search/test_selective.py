import pickle
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import product
from math import inf

import pytest
from attrs import frozen
from hypothesis import given
from hypothesis import strategies as st
from toolz import last

from games import connect4, pig, tictactoe
from games.othello import Board, weighted_discs
from lazytree import (
    MAX,
    MIN,
    Counts,
    Fact,
    LazytreeError,
    Node,
    alphabeta,
    count_built,
    count_visited,
    depth_first,
    expectimax,
    game_tree,
    mcts,
    pipe,
    preset,
    prune,
    replay,
    stage,
    subtree,
)
from lazytree.endgames import retrograde
from lazytree.endgames.solution import solution
from lazytree.errors import BudgetError, PipelineError
from lazytree.horizons import horizon, only_move, prune_unless, quiescence
from lazytree.observe import Counting, compare, draw, trace, watching
from lazytree.ordering import ByKey, History, TableMoves, update_hints
from lazytree.parallel import split
from lazytree.search import (
    NULL_MOVE,
    Aspiration,
    BestMoves,
    CutModel,
    Driver,
    Fit,
    MTDf,
    budget,
    conclude,
    deepen,
    estimated,
    futility,
    graft,
    late_moves,
    null_move,
    probcut,
    proof_number,
    pvs,
    shorten,
    transposition_table,
)
from tests.strangers import declared_cut
from tests.toys import Toy, assert_best_play, estimate, finite_graphs, graphs, toy, worth

MIDGAME = Board.parse("f5d6c3d3c4f4f6f3e6e7d7g6")
MODEL = CutModel([Fit(0, 0, 1, 1, 0, 1), Fit(0, 0, 2, 0.5, 1, 1), Fit(0, 1, 3, 1.5, -1, 0.5)])


@frozen
class Passing:
    """Any toy game, with a way to pass."""

    toy: object
    has_passed: bool = False

    draw_value = 0
    number = property(lambda self: self.toy.number)
    turn = property(lambda self: self.toy.turn.rival if self.has_passed else self.toy.turn)
    options = property(lambda self: [Passing(each) for each in self.toy.options])

    def moves(self):
        return range(len(self.options))

    def play(self, move):
        return self.options[move]

    def outcome(self):
        return self.toy.outcome()

    def after_null_move(self):
        return Passing(self.toy, not self.has_passed)


class Window(Driver):
    def drive(self, search, tree):
        return conclude(search(tree, estimated(-9), estimated(9)))


def is_odd(state, move):
    return move % 2


# With a margin that is vast but finite, the side searches are still made.
IDLE = [
    *(null_move(0), null_move(1, inf), null_move(1, 1e6), late_moves(0, after=1)),
    *(
        futility(estimate, inf, ordered=True),
        futility(estimate, 1e6, depth=4),
        probcut(MODEL, inf),
        probcut(MODEL, 1e6),
    ),
]
BOLD = [null_move(1), late_moves(1, after=1), probcut(MODEL, 0.1)]
BOLD += [futility(estimate, 0, depth=3), futility(estimate, 0, depth=3, ordered=True)]
HORIZONS = [
    prune,
    declared_cut,
    partial(horizon, extend=only_move),
    partial(horizon, beyond=quiescence(is_odd, max_plies=2)),
    lambda depth: prune_unless(lambda node: node.move != 2, max_plies=depth),
]
drivers = st.sampled_from([lambda: None, lambda: Aspiration(0.5), MTDf, BestMoves])


def mixed(guesses):
    return st.lists(st.sampled_from(guesses), min_size=1, max_size=3).flatmap(
        lambda some: st.permutations([*some, pvs(), transposition_table()])
    )


@given(graphs, st.integers(1, 5), mixed(IDLE), st.sampled_from(HORIZONS), drivers)
def test_with_an_infinite_margin_or_no_reduction_a_layer_is_plain_alpha_beta(
    graph, depth, layers, cut, driver
):
    hint, start = History(), Passing(graph)
    search = alphabeta(estimate, [*layers, update_hints(hint)], driver())
    for result in pipe(start, game_tree(order=hint), deepen(search, depth, horizon=cut)):
        plain = pipe(start, game_tree, cut(result.depth), alphabeta(estimate))
        assert result.value == plain.value
        assert result.decided == plain.decided or not plain.value  # a draw ties with an estimate
        if cut is prune:
            assert_best_play(result, start, result.depth)


@given(graphs, st.integers(1, 6), mixed(BOLD), st.sampled_from(HORIZONS), drivers)
def test_a_guess_gives_a_whole_line_and_never_solves(graph, depth, layers, cut, driver):
    start, search = Passing(graph), alphabeta(estimate, layers, driver())
    for result in pipe(start, game_tree, deepen(search, depth, horizon=cut)):
        end = replay(start, result.line)
        assert (result.value, result.solved) == (end.number, False)
        assert result.line or not graph.options
        if cut is prune:
            assert len(result.line) == result.depth or not end.options


@given(finite_graphs, st.integers(1, 6), mixed(BOLD), drivers)
def test_a_win_or_a_loss_that_is_found_among_guesses_is_real(graph, depth, layers, driver):
    result = pipe(Passing(graph), game_tree, prune(depth), alphabeta(estimate, layers, driver()))
    if result.decided and result.value:
        assert worth(graph, depth) * result.value > 1000


def test_two_moves_that_lose_do_not_end_an_ordered_node_as_a_loss():
    game = toy(MAX, toy(MIN, 0, toy(MAX, -1, -1, 0)))
    search = alphabeta(estimate, futility(estimate, 0, ordered=True))
    assert pipe(game, game_tree, prune(3), search).value == 0


def boards_built(*layers):
    (row,) = compare(MIDGAME, {"it": [game_tree, prune(5), alphabeta(weighted_discs, layers)]})
    return row["built"]


@pytest.fixture(scope="module")
def plain_boards():
    return boards_built()


@pytest.mark.parametrize(
    "guess", [null_move(), late_moves(), futility(weighted_discs, 0), probcut(MODEL, 3)], ids=repr
)
def test_each_layer_saves_boards_and_pickles(guess, plain_boards):
    assert Fact.GUESSES in guess.facts
    assert boards_built(guess) == boards_built(pickle.loads(pickle.dumps(guess))) < plain_boards


def line(first, *later):
    """Forced moves, through positions with these estimates."""
    return Toy(MIN, (line(*later) if later else toy(MIN),), first)


def test_futility_skips_a_move_only_if_its_margin_is_not_enough_and_it_is_quiet():
    # The second move looks 3 worse than the first, and two plies later is the better.
    tree = pipe(toy(MAX, toy(MAX, line(0, 0, 5), line(2, 0, 9))), game_tree, prune(4))

    def value(margin, depth=3, **settings):
        return alphabeta(estimate, futility(estimate, margin, depth, **settings))(tree).value

    assert value(1.4) == 5
    assert value(1.6) == value(1.4, noisy=is_odd) == value(1.4, depth=2) == 9


def test_futility_builds_no_board_after_a_futile_one_if_the_moves_are_ordered():
    def by_discs(board, move):
        return weighted_discs(board.play(move)) * board.turn.sign

    rows = compare(
        MIDGAME,
        {
            str(ordered): [
                game_tree(order=ByKey(by_discs)),
                prune(4),
                alphabeta(weighted_discs, futility(weighted_discs, 2, ordered=ordered)),
            ]
            for ordered in (False, True)
        },
    )
    whole, lazy = rows
    assert (lazy["value"], lazy["move"]) == (whole["value"], whole["move"])
    assert lazy["built"] < whole["built"]


def test_ordered_futility_still_comes_to_a_noisy_move():
    moves = toy(MAX, line(0, 5), line(-9, 0), line(-9, 0), line(-9, 7))
    layer = futility(estimate, 1, noisy=lambda state, move: move == 3, ordered=True)
    assert pipe(toy(MAX, moves), game_tree, prune(3), alphabeta(estimate, layer)).value == 7


@pytest.mark.parametrize("guess", [*BOLD[:3], futility(weighted_discs, 0, 4)], ids=repr)
def test_a_guess_treats_a_subtree_as_it_would_that_position(guess):
    search = alphabeta(weighted_discs, guess)
    for move, depth in product(MIDGAME.moves()[:4], [1, 3]):
        below = pipe(MIDGAME, game_tree, subtree([move]), prune(depth), search)
        assert below == pipe(MIDGAME.play(move), game_tree, prune(depth), search)


def test_a_late_move_that_looks_better_is_searched_again_and_a_noisy_one_is_never_reduced():
    def best(late, **settings):
        tree = pipe(toy(MAX, line(0, 0, 5), late), game_tree, prune(3))
        return alphabeta(estimate, late_moves(1, after=1, **settings))(tree).value

    assert best(line(0, 9, 7)) == 7
    assert best(line(0, 9, 3)) == best(line(0, 1, 7)) == 5
    assert best(line(0, 1, 7), noisy=is_odd) == 7


def test_null_move_says_when_the_game_cannot_pass():
    with pytest.raises(
        PipelineError, match=r"a way to pass, and Board has none.*after_null_move\(\)"
    ):
        pipe(connect4.Board(), game_tree, prune(1), alphabeta(connect4.open_lines, null_move()))


@pytest.mark.parametrize("outer", [[], [probcut(MODEL, 3)]], ids=repr)
def test_a_pass_is_searched_within_the_pipelines_order_counts_and_budget(outer):
    counts, ordered = Counts(), []

    def order(node, moves):
        ordered.append(node.move)
        return moves

    search = alphabeta(weighted_discs, [null_move(), *outer], Window())
    with watching(Counting()) as work:
        pipe(MIDGAME, game_tree(order=order), count_built(counts), prune(5), search)
    assert NULL_MOVE in ordered
    assert counts.built == work.built
    pipe(MIDGAME, game_tree, budget(nodes=counts.built + 1), prune(5), search)
    with pytest.raises(BudgetError):
        pipe(MIDGAME, game_tree, budget(nodes=counts.built - 1), prune(5), search)


@pytest.mark.parametrize("guess", [*BOLD[:3], futility(weighted_discs, 0, ordered=True)], ids=repr)
def test_watching_a_guess_changes_nothing_and_all_the_counts_agree(guess):
    counts, search = Counts(), alphabeta(weighted_discs, [pvs(), guess, transposition_table()])
    grow, cut = game_tree(order=ByKey()), prune(4)
    result = pipe(MIDGAME, grow, count_built(counts), cut, count_visited(counts), search)
    (row,) = compare(MIDGAME, {"it": [grow, cut, search]})
    assert (row["value"], row["move"], row["built"]) == (result.value, result.move, counts.built)
    assert row["evaluated"] < row["visited"] == row["built"] == counts.visited
    assert list(trace(MIDGAME, [grow, cut, search]))


@pytest.mark.parametrize("order", [1, -1])
def test_a_trace_tells_a_guess_from_a_table_hit(order):
    def hits(*layers):
        steps = [game_tree, prune(4), alphabeta(weighted_discs, layers[::order])]
        kinds = {each.is_a_guess for each in trace(Board(), steps) if each.kind == "hit"}
        picture = str(draw(Board(), *steps))
        return kinds, "guess" in picture, "table hit" in picture

    assert hits(null_move()) == ({True}, True, False)
    assert hits(null_move(margin=1e6), transposition_table(symmetric=True))[:2] == ({False}, False)


@given(graphs, st.integers(0, 4), st.sampled_from(HORIZONS[:2] + HORIZONS[3:]))
def test_a_graft_of_a_child_is_that_childs_subtree(graph, depth, cut):
    root = pipe(graph, game_tree(order=lambda node, moves: moves[::-1]), cut(depth))

    def marks(tree):
        return [(node, node.depth_left) for node in depth_first(tree)]

    for child in root.children() if depth else ():
        assert marks(graft(root, child.value)) == marks(child)


def test_a_tree_that_no_declared_step_made_takes_a_plain_graft():
    bare = type(root := game_tree(MIDGAME))(root.value, lambda: root.children())
    grafted = graft(bare, Node(Board(), ply=3, depth_left=1))
    assert [(node.move, node.ply) for node in depth_first(grafted)][1:] == [
        (move, 4) for move in Board().moves()
    ]


@given(graphs, st.integers(0, 5), st.integers(0, 3), st.integers(0, 3))
def test_shortening_twice_is_pruning_once(graph, depth, some, more):
    short = shorten(shorten(pipe(graph, game_tree, prune(depth)), some), more)
    pruned = pipe(graph, game_tree, prune(max(depth - some - more, 0)))
    assert [(n, n.depth_left) for n in depth_first(short)] == [
        (n, n.depth_left) for n in depth_first(pruned)
    ]


def test_deepening_with_guesses_ends_though_it_never_solves():
    search = alphabeta(tictactoe.open_lines, [late_moves(), transposition_table()])
    *_, result = pipe(tictactoe.Board(), game_tree, deepen(search))
    assert (result.value, result.decided, result.solved) == (0, True, False)
    assert result.depth <= 18


def test_a_solver_that_guesses_is_refused():
    @preset
    def hasty(nodes, watch, driver):
        return game_tree, prune(9), alphabeta(tictactoe.open_lines, late_moves())

    with pytest.raises(BudgetError, match="stopped at an estimate"):
        solution(tictactoe.Board(), solver=hasty)


def test_split_never_solves_by_guesses():
    hint = TableMoves()
    search = alphabeta(tictactoe.open_lines, [late_moves(), update_hints(hint)])
    with ThreadPoolExecutor(1) as executor:
        shared = split([game_tree(order=hint), deepen(search, 9), last], executor)
        assert shared(tictactoe.Board.parse("4 1")).solved is False


@pytest.mark.parametrize(
    "guess", [futility(pig.lead, 1e6), late_moves(0), probcut(MODEL, 1e6)], ids=repr
)
def test_the_layers_leave_an_average_over_dice_as_it_is(guess):
    tree = pipe(pig.Board(at_stake=12), game_tree, prune(5))
    assert expectimax(pig.lead, guess)(tree).value == expectimax(pig.lead)(tree).value


@stage(Fact.GUESSES)
def hunch(tree):
    return tree


def test_a_stage_that_guesses_gives_no_proof_and_no_table():
    tree = pipe(tictactoe.Board.parse("XX./OO./..."), game_tree, hunch())
    simulated = last(mcts()(tree))
    for result in alphabeta()(tree), proof_number()(tree), simulated, *simulated.ranking:
        assert result.solved is False
    with pytest.raises(PipelineError, match="only what is proved"):
        retrograde(tree.value.state, watch=hunch())


@pytest.mark.parametrize(
    ("guess", "cause"),
    [
        (futility(weighted_discs, -1), "margin must be"),
        (futility(weighted_discs, float("nan")), "margin must be"),
        (futility(2, 2), "2 is not an evaluator"),
        (null_move(1.5), "reduction must be"),
        (late_moves(after=0), "after must be"),
        (late_moves(noisy=3), "3 is not a test"),
        (probcut([]), "what fit_probcut gives"),
        (probcut(MODEL, -1), "threshold must be"),
    ],
    ids=repr,
)
def test_a_wrong_setting_is_named(guess, cause):
    with pytest.raises(LazytreeError, match=cause):
        pipe(MIDGAME, game_tree, prune(1), alphabeta(weighted_discs, guess))
