"""Any callable is a pipeline: what watches one gives one answer, however its steps are grouped."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from toolz import dissoc, last

from games.othello import Board, weighted_discs
from lazytree import (
    Counts,
    Node,
    Result,
    Tree,
    alphabeta,
    count_built,
    count_visited,
    force,
    game_tree,
    leaf,
    memoize,
    minimax,
    pipe,
    prune,
    tuned,
    unfold,
)
from lazytree.arena import match
from lazytree.engines import Request, Thinker
from lazytree.errors import BudgetError, PipelineError
from lazytree.horizons import horizon, keep_best, keep_moves, quiescence
from lazytree.observe import Counting, Observer, compare, draw, step_through, trace, watching
from lazytree.ordering import History, order_children, update_hints
from lazytree.parallel import split
from lazytree.search import (
    Aspiration,
    BestMoves,
    Limit,
    budget,
    deepen,
    layer,
    pvs,
    transposition_table,
)
from tests import strangers
from tests.strangers import WHOLES, by_hand, cut, regrouped
from tests.toys import estimate, graphs, randoms

search = alphabeta(weighted_discs)
hand_search = partial(by_hand, weighted_discs)
MIDGAME = Board.parse("f5d6c3d3c4f4")


def work(start, pipeline):
    (row,) = compare(start, {"it": pipeline})
    return row["built"], row["visited"], row["evaluated"]


def random_steps(seed, depth, limited=True):
    """Equal seeds give equal steps, with hints and drivers of their own."""
    random = Random(seed)
    hint = random.choice([History, strangers.LastBest])()
    noisy = quiescence(lambda state, move: move == 1, max_plies=2)
    cutting = random.choice(
        [
            prune,
            partial(horizon, beyond=noisy),
            strangers.declared_cut,
            strangers.bare_cut,
            lambda depth: partial(cut, depth),
        ]
    )
    layers = [update_hints(hint), pvs(), transposition_table(), strangers.looking_first(ply=1)]
    driver = random.choice([None, Aspiration(1), strangers.FromBelow()])
    searching = random.choice(
        [
            *[alphabeta(estimate, random.sample(layers, random.randint(0, 4)), driver)] * 4,
            minimax(estimate),
            partial(by_hand, estimate),
            strangers.bare_search(estimate),
            strangers.declared_search(estimate),
        ]
    )
    source = random.choice([game_tree, game_tree(order=hint)])
    shaping = [order_children(estimate), keep_best(estimate, 2), strangers.backwards]
    early = random.sample(shaping + [budget(nodes=10**6)] * limited, random.randint(0, 2))
    if random.random() < 0.3:
        return [source, *early, deepen(searching, depth, horizon=cutting), list, last]
    late = random.choice(
        [[], [], [force], [memoize], [strangers.built_now], [strangers.folded_now()]]
    )
    return [source, *early, cutting(depth), *late, searching]


seeds, depths = st.integers(), st.integers(0, 4)


@settings(max_examples=300)
@given(graphs, seeds, depths, randoms)
def test_regrouping_a_pipeline_changes_no_count_and_no_event(start, seed, depth, random):
    flat, grouped = random_steps(seed, depth), regrouped(random_steps(seed, depth), random)
    rows = compare(start, {"flat": flat, "grouped": grouped, "again": grouped})
    one, *others = (dissoc(row, "pipeline", "seconds") for row in rows)
    assert others == [one, one]
    events = list(trace(start, *flat))
    assert list(trace(start, grouped)) == events
    told = Counts.of(events)
    assert (one["built"], one["visited"] or 0) == (told.built, told.visited)
    assert one["evaluated"] in (told.evaluated, None)


@settings(max_examples=200)
@given(graphs, seeds, depths)
def test_an_observer_changes_no_result_and_counts_each_move_that_is_played(start, seed, depth):
    played = []

    class Noted(type(start)):
        def play(self, move):
            played.append(move)
            child = super().play(move)
            return Noted(child.graph, child.index, child.mirrored)

    steps = random_steps(seed, depth)
    with watching(Counting()) as counted:
        result = pipe(Noted(start.graph), *steps)
    assert counted.built == len(played) + 1
    assert result == pipe(start, *random_steps(seed, depth))


@settings(max_examples=150)
@given(graphs, seeds, st.integers(1, 4), randoms)
def test_a_split_search_has_one_value_however_it_is_grouped(start, seed, depth, random):
    whole = pipe(start, *random_steps(seed, depth, limited=False))
    flat = split(random_steps(seed, depth, limited=False), None)(start)
    grouped = split(regrouped(random_steps(seed, depth, limited=False), random), None)(start)
    assert flat.value == whole.value
    assert grouped == flat


@settings(max_examples=150)
@given(graphs, seeds, st.integers(1, 4), randoms, st.sampled_from([None, 5, 20]))
def test_an_engine_gives_one_answer_however_it_is_grouped(start, seed, depth, random, nodes):
    def answer(pipeline):
        heard = []
        asked = Request(seconds=600, nodes=nodes, report=heard.append, fallback_seconds=600)
        return Thinker(pipeline, seconds=1).move(start, [], asked), heard

    position, heard = answer(random_steps(seed, depth))
    assert answer(regrouped(random_steps(seed, depth), random)) == (position, heard)
    if nodes is None:
        assert position.result.value == pipe(start, *random_steps(seed, depth)).value


@pytest.mark.parametrize(
    ("pipeline", "counts"),
    [
        ([lambda s: force(prune(5)(game_tree(s))), search], (1713, 458, 331)),
        ([game_tree, lambda t: search(prune(5)(t))], (458, 458, 331)),
        (lambda s: search(prune(5)(game_tree(s))), (458, 458, 331)),
        ([game_tree, [prune(5), [search]]], (458, 458, 331)),
        (lambda s: hand_search(prune(5)(game_tree(s))), (458, 458, 331)),
        (lambda s: search(strangers.built_now(cut(5, game_tree(s)))), (1713, 458, 331)),
        ([game_tree, prune(5), force, strangers.bare_search(weighted_discs)], (1713, 458, 331)),
        ([game_tree, partial(strangers.to_its_own_depth, weighted_discs, 5)], (458, 458, None)),
        (partial(strangers.over_states, weighted_discs, 3), (None, None, None)),
    ],
)
def test_othello_has_its_published_counts_and_none_for_what_cannot_be_known(pipeline, counts):
    assert work(Board(), pipeline) == counts


@pytest.mark.parametrize("whole", WHOLES)
def test_a_search_inside_any_function_shows_its_cuts(whole):
    events = trace(Board(), WHOLES[whole]([game_tree, prune(4), lambda tree: search(tree)]))
    assert sum(event.kind == "cut" for event in events) == 27


@given(graphs, depths)
def test_the_scope_counts_what_the_two_stages_count(start, depth):
    for searching in alphabeta(estimate, [pvs(), transposition_table()]), minimax(estimate):
        counts = Counts()
        pipe(start, game_tree, count_built(counts), prune(depth), count_visited(counts), searching)
        with watching(Counting()) as counted:
            pipe(start, game_tree, prune(depth), searching)
        assert counted.counts() == counts


def test_a_tree_of_the_users_own_making_is_counted_unless_it_is_built_already():
    def successors(node):
        return (Node(node.state.play(move), move, node.ply + 1) for move in node.state.moves())

    def own_tree(state):
        return unfold(successors, Node(state))

    assert work(Board(), [own_tree, prune(5), search]) == (458, 458, 331)
    eager = [own_tree, partial(cut, 5), strangers.built_now, search]
    assert work(Board(), eager) == (None, 458, 331)
    assert work(game_tree(Board()), [prune(5), hand_search]) == (458, 458, 331)


def test_boards_that_a_layer_or_an_evaluator_builds_are_counted_but_not_traced(monkeypatch):
    @layer
    def passing(step):
        def passed(search, tree, alpha, beta):
            if tree.value.ply == 1 and tree.value.depth_left == 2:
                search(prune(1)(game_tree(tree.value.state.canonical())), alpha, beta)
            return step(search, tree, alpha, beta)

        return passed

    def deeper(board):
        return pipe(board, game_tree, prune(1), search).value

    played, play = [], Board.play
    monkeypatch.setattr(Board, "play", lambda *args: (played.append(1), play(*args))[1])
    built, visited, _ = work(Board(), [game_tree, prune(3), alphabeta(weighted_discs, passing())])
    assert (built, visited) == (len(played) + 1 + 4, 37)
    played.clear()
    built, visited, evaluated = work(Board(), steps := [game_tree, prune(2), alphabeta(deeper)])
    assert built == len(played) + 1 + evaluated
    assert Counts.of(trace(Board(), *steps)).built == visited


def test_a_deepening_by_hand_is_the_sum_of_its_searches():
    def deepening(search, state):
        tree = game_tree(state)
        return [search(prune(depth)(tree)) for depth in (1, 2, 3, 4)][-1]

    deepened = work(Board(), [game_tree, deepen(search, 4), last])
    assert work(Board(), partial(deepening, search)) == deepened
    assert work(Board(), partial(deepening, hand_search)) == deepened


def test_hints_that_a_function_holds_learn_nothing_from_a_comparison():
    hint = strangers.LastBest()
    learning = alphabeta(weighted_discs, update_hints(hint))
    mixed = [game_tree(order=hint), lambda tree: learning(prune(4)(tree))]
    hidden = WHOLES["def"]([game_tree(order=hint), prune(4), learning])
    rows = compare(MIDGAME, {"mixed": mixed, "hidden": hidden, "again": hidden})
    assert hint.moves == {}
    with watching(Counting()) as counted:
        hidden(MIDGAME)
    assert {row["built"] for row in rows} == {counted.built}
    assert hint.moves != {}


def games_of_a_match(whole, path, executor=None):
    hint = History()
    learning = alphabeta(weighted_discs, update_hints(hint), Aspiration(2))
    both = WHOLES[whole]([game_tree(order=hint), budget(nodes=30), deepen(learning), last])
    match(Board(), both, both, games=4, seed=1, path=path, executor=executor)
    return [line.partition('"moves"')[2] for line in path.read_text().splitlines()[1:]]


@pytest.fixture(scope="module")
def flat_games(tmp_path_factory):
    return games_of_a_match("list", tmp_path_factory.mktemp("match") / "flat.jsonl")


@pytest.mark.parametrize("whole", WHOLES)
def test_a_match_goes_the_same_way_however_its_players_are_grouped(whole, flat_games, tmp_path):
    assert games_of_a_match(whole, tmp_path / "here.jsonl") == flat_games
    with ThreadPoolExecutor(2) as threads:
        assert games_of_a_match(whole, tmp_path / "apart.jsonl", threads) == flat_games


@pytest.mark.parametrize("whole", WHOLES)
def test_a_limit_holds_any_pipeline(whole):
    steps = WHOLES[whole]([game_tree, prune(5), hand_search])
    with watching(Limit(nodes=458)):
        assert work(Board(), steps) == (458, 458, 331)
    with pytest.raises(BudgetError, match="after 457 nodes"), watching(Limit(nodes=457)):
        work(Board(), steps)


def test_a_limit_ends_a_deepening_as_a_budget_does():
    expected = pipe(MIDGAME, game_tree, budget(nodes=2000), deepen(search), list)
    with watching(Limit(nodes=2000)):
        assert pipe(MIDGAME, game_tree, deepen(search), list) == expected
    with watching(Limit(seconds=0)):
        assert tuned(weighted_discs)(MIDGAME).depth == 0


class Submissions(ThreadPoolExecutor):
    tasks = 0

    def submit(self, *args):
        self.tasks += 1
        return super().submit(*args)


@pytest.mark.parametrize("searching", [search, hand_search, strangers.bare_search(weighted_discs)])
def test_a_function_is_split_into_a_task_for_each_move_and_counted_over_all(searching):
    def pipeline(state):
        return searching(prune(4)(game_tree(state)))

    with Submissions(2) as threads:
        row, alone = compare(MIDGAME, {"2": split(pipeline, threads), "1": split(pipeline, None)})
    assert (row["value"], threads.tasks) == (pipeline(MIDGAME).value, len(MIDGAME.moves()))
    assert row["built"] == alone["built"] > work(MIDGAME, pipeline)[0]


def test_a_search_by_hand_that_drops_moves_out_of_sight_is_not_split():
    def pipeline(state):
        return hand_search(strangers.first_two(prune(3)(game_tree(state))))

    assert split(pipeline, None)(MIDGAME) == pipeline(MIDGAME)


def test_split_shows_the_stages_every_child():
    def single_reply(depth, tree):
        def children():
            below = list(tree.children())
            return (single_reply(depth - (len(below) > 1), child) for child in below)

        return Tree(tree.value, children) if depth else leaf(tree.value)

    def narrowing(state):
        ranked = alphabeta(weighted_discs, driver=BestMoves(2))(prune(1)(game_tree(state)))
        best = keep_moves(lambda _: [each.move for each in ranked.ranking], top=1)
        return pipe(state, game_tree, best, prune(4), search)

    for pipeline in lambda state: search(single_reply(3, game_tree(state))), narrowing:
        assert split(pipeline, None)(MIDGAME).value == pipeline(MIDGAME).value


def test_a_memory_that_a_hint_shares_with_a_layer_stays_shared():
    @layer
    def teaching(step, moves):
        def taught(search, tree, alpha, beta):
            _, path = found = step(search, tree, alpha, beta)
            moves[tree.value.ply] = path[:2][-1].move
            return found

        return taught

    def steps():
        hint = strangers.LastBest()
        return [game_tree(order=hint), prune(4), alphabeta(weighted_discs, teaching(hint.moves))]

    with watching(Counting()) as alone:
        pipe(MIDGAME, *steps())
    pipelines = [whole(steps()) for whole in WHOLES.values()] + [lambda s: pipe(s, *steps())]
    assert {work(MIDGAME, each)[0] for each in pipelines * 2} == {alone.built}
    assert alone.built != work(MIDGAME, [game_tree, prune(4), search])[0]


def test_threads_that_compare_one_function_do_not_teach_each_other():
    hint = History()
    steps = [game_tree(order=hint), prune(5), alphabeta(weighted_discs, update_hints(hint))]
    with ThreadPoolExecutor(4) as threads:
        counts = set(threads.map(partial(work, MIDGAME), [WHOLES["lambda"](steps)] * 4))
    assert counts == {work(MIDGAME, steps)}


def test_a_search_of_each_child_is_counted_once():
    def each_move(tree):
        return Result(max(search(prune(3)(child)).value for child in tree.children()), ())

    assert work(Board(), [game_tree, each_move]) == (169, 169, None)


def test_a_limit_reaches_a_trace_and_ends_with_its_block():
    with watching(Limit(nodes=50)):
        tree = prune(4)(game_tree(Board()))
        with pytest.raises(BudgetError):
            list(trace(Board(), game_tree, prune(4), search))
    assert search(tree).value == -2


def test_a_budget_inside_a_function_is_refused_by_split():
    with pytest.raises(PipelineError, match="limit of depth"):
        split(lambda state: tuned(weighted_discs, nodes=99)(state), None)(MIDGAME)


@pytest.mark.parametrize(
    "pipeline",
    [
        lambda state: search(prune(30)(game_tree(state))),
        lambda state: search(cut(30, game_tree(state))),
        lambda state: hand_search(strangers.bare_cut(30)(game_tree(state))),
        lambda state: search(force(prune(30)(game_tree(state)))).move,
    ],
)
def test_an_engine_deepens_a_function_so_that_it_has_a_move_in_time(pipeline):
    position = Thinker(pipeline, 1).move(MIDGAME, [], Request(seconds=600, depth=3))
    assert position.move == pipe(MIDGAME, game_tree, prune(3), search).move
    position = Thinker(pipeline, 1).move(MIDGAME, [], Request(seconds=600, nodes=110))
    assert position.move == pipe(MIDGAME, game_tree, prune(2), search).move


def test_a_picture_and_a_page_are_the_same_for_a_list_and_a_function():
    for steps in [game_tree, prune(2), search], [game_tree, prune(2), force, hand_search]:
        function = WHOLES["lambda"](steps)
        for show, form in (draw, "svg"), (step_through, "html"):
            flat, whole = (show(Board(), *each, title="") for each in (steps, [function]))
            assert getattr(flat, form)() == getattr(whole, form)()


def test_an_observer_of_the_users_own_hears_of_boards_steps_and_results():
    class Diary(Observer):
        def __init__(self):
            self.boards, self.steps, self.values = 0, [], []

        def on_board(self, node):
            self.boards += 1

        def on_step(self, step, subject, run):
            self.steps.append(step.name)
            return run(step, subject)

        def on_result(self, root, result):
            self.values.append(result.value)

    with watching(Diary()) as diary:
        pipe(Board(), game_tree, deepen(lambda tree: search(tree), 4), list)
    pipe(Board(), game_tree, prune(1), search)
    assert (diary.boards, diary.values) == (1 + 4 + 10 + 36 + 136, [3, 0, 3, -2])
    assert diary.steps == ["game_tree", "deepen", *["prune", "iteration", "alphabeta"] * 4]


def test_a_tree_that_leaves_its_scope_is_still_a_plain_tree():
    with watching(Counting()):
        tree = prune(3)(game_tree(Board()))
    assert (type(tree), search(tree)) == (Tree, pipe(Board(), game_tree, prune(3), search))
