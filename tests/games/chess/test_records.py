import chess.pgn
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games.chess import Board
from games.chess.records import read_games, read_problems, write_games
from lazytree.arena import at_random, book_from_games, tournament

ANNOTATED = """\ufeff[Event "A \\"casual\\" game"]
[White "Ann"]
[Black "Bo"]
[Result "1-0"]

1. e4 {[%clk 0:03:00]
1. d4 was possible} 1... e5 $1 (1... c5 2. Nf3 (2. c3) d6) 2. Nf3!? ; the usual
Nc6 3. Bc4 Bc5 4. 0-0 1-0

[Event "From a position"]
[SetUp "1"]
[FEN "7k/8/8/8/8/8/p7/2K5 b - - 3 41"]

41... a1=Q+ 42. Kd2 *
"""


@pytest.fixture
def saved(tmp_path):
    def saved(text):
        (path := tmp_path / "games.txt").write_text(text, encoding="utf-8", newline="\r\n")
        return path

    return saved


def peers_games(path):
    with path.open(encoding="utf-8") as file:
        return list(iter(lambda: chess.pgn.read_game(file), None))


def test_comments_variations_and_a_start_of_its_own_are_read(saved):
    first, second = read_games(saved(ANNOTATED))
    assert first.moves == ("e4", "e5", "Nf3", "Nc6", "Bc4", "Bc5", "O-O")
    assert (first.players, first.points, first.reason) == (("Ann", "Bo"), 1, "resigned")
    assert first.tags["Event"] == 'A "casual" game'
    assert (second.moves, second.points) == (("a1=Q+", "Kd2"), None)


def test_what_is_written_reads_back_here_and_in_python_chess(saved, tmp_path):
    players = {"one": at_random(), "other": at_random()}
    games = [*read_games(saved(ANNOTATED)), *tournament(Board(), players, games=2, max_plies=150)]
    write_games(path := tmp_path / "out.pgn", games)
    for game, ours, theirs in zip(games, read_games(path), peers_games(path), strict=True):
        end = game.replayed(Board())[-1][-1]
        assert (ours.replayed(Board())[-1][-1], ours.points) == (end, game.points)
        assert (theirs.errors, theirs.end().board().fen()) == ([], end.fen())
        assert (theirs.headers["White"], theirs.headers["Black"]) == game.players
    assert "41... a1=Q+ 42. Kd2 *" in path.read_text(encoding="utf-8")


def test_a_game_may_go_on_past_a_draw_that_nobody_claimed(saved):
    (game,) = read_games(saved("Nf3 Nf6 Ng1 Ng8 " * 2 + "e4 1-0"))
    assert (len(game.moves), game.points) == (9, 1)
    assert [
        str(each.move) for each in book_from_games(Board(), [game], max_plies=1).moves(Board())
    ] == ["Nf3"]


def test_plain_lists_of_moves_are_a_game_a_line(saved):
    games = read_games(saved("My games\n\ne4; e5; Nf3\n# short\nf3 e5 g4 Qh4#\nd2d4,d7d5\n"))
    assert [game.moves[-1] for game in games] == ["Nf3", "Qh4#", "d5"]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ('[Event "x"]\n1. e4 e5 2. Ke3 *', 'move 3: "Ke3" is not legal for White'),
        ('[Event "x"]\n1. Nf3 a6 2. d3 a5 3. Nd2 *', "could be Nbd2 or Nfd2"),
        ('[Variant "Chess960"]\n1. e4 *', "Variant is Chess960"),
        ('[FEN "8/8/8/8/8/8/8/K7 w - -"]\n*', "no king"),
        ('[Result "0-1"]\n1. e4 1-0', "Result is 0-1"),
    ],
)
def test_a_bad_game_is_rejected_and_the_next_still_reads(saved, text, reason):
    bad, good = read_games(saved(f'{text}\n\n[Event "y"]\n1. d4 *\n'))
    assert reason in bad.reason
    assert (bad.line, good.moves) == (1, ("d4",))


def test_epd_gives_the_best_moves_and_those_to_avoid(saved):
    path = saved(
        "A suite\n"
        '7k/8/6K1/8/8/8/8/RR6 w - - ; bm Ra8 + Rb8#; id "mate; in one"\n'
        "\n7k/8/6K1/8/8/8/8/R7 w - - am Ra7;\n\0"
    )
    mates, avoids = read_problems(path)
    assert (list(map(str, mates.best)), mates.operations["id"]) == (
        ["Ra8#", "Rb8#"],
        "mate; in one",
    )
    assert sum(map(mates.is_solved_by, mates.board.moves())) == 2
    assert sum(map(avoids.is_solved_by, avoids.board.moves())) == len(avoids.board.moves()) - 1
    assert [game.points for game in read_games(path)] == [1, None]


def test_a_bad_line_of_epd_is_named(saved):
    path = saved("7k/8/6K1/8/8/8/8/R7 w - -\n7k/8/6K1/8/8/8/8/R7 w - - bm Qa8;\n")
    good, bad = read_problems(path)
    assert good.best == ()
    assert 'line 2: "Qa8" is not legal' in str(bad)


@pytest.mark.parametrize(("name", "size"), [("bratko-kopec", 24), ("win_at_chess_test", 300)])
def test_the_public_suites_read_whole(data, name, size):
    problems = list(read_problems(data / "chess" / f"{name}.epd"))
    assert len({each.operations["id"] for each in problems if each.best}) == size


@pytest.mark.parametrize("title", ["Kasparov/Karpov match", "12/03/2020 club night"])
def test_a_title_with_strokes_is_no_fen(tmp_path, title):
    (path := tmp_path / "games.pgn").write_text(f"{title}\n1. e4 e5 1-0\n")
    assert [game.moves for game in read_games(path)] == [("e4", "e5")]


@pytest.mark.parametrize(
    ("termination", "result", "outcome", "reason"),
    [
        ("Normal", "1-0", 1, "resigned"),
        ("Time forfeit", "0-1", -1, "lost by time forfeit"),
        ("adjudication", "1/2-1/2", 0, "drawn by adjudication"),
        ("unterminated", "*", None, None),
    ],
)
def test_another_programs_termination_gives_the_reason(
    saved, tmp_path, termination, result, outcome, reason
):
    games = list(read_games(saved(f'[Termination "{termination}"]\n\n1. e4 {result}')))
    write_games(path := tmp_path / "out.pgn", games)
    for game in *games, *read_games(path):
        assert (game.outcome, game.reason) == (outcome, reason)
    assert peers_games(path)[0].headers["Termination"] == termination


def test_a_win_in_the_tag_alone_outlasts_a_draw_that_nobody_claimed(saved):
    (game,) = read_games(saved('[Result "0-1"]\n' + "Nf3 Nf6 Ng1 Ng8 " * 2))
    assert game.points == 0


def peers_tree(node):
    comments = [" ".join(each.split()) for each in node.comments]
    return node.move, comments, node.nags, [peers_tree(each) for each in node.variations]


def test_annotations_are_kept_after_their_moves(saved):
    assert next(read_games(saved(ANNOTATED.replace("\n", " \n")))).annotations == {
        1: ("{[%clk 0:03:00]\n1. d4 was possible}",),
        2: ("$1", "(1... c5 2. Nf3 (2. c3) d6)"),
        3: ("!?", "{the usual}"),
    }


@settings(max_examples=25)
@given(random=st.randoms(use_true_random=True), columns=st.sampled_from([None, 20, 80]))
def test_python_chess_reads_back_the_tree_that_it_wrote(tmp_path_factory, random, columns):
    game = chess.pgn.Game({"White": 'A "B" \\ [c]', "Site": "x  y", "Round": "2.1", "Result": "*"})
    nodes = [game]
    for _ in range(30):
        parent = random.choice(nodes[-3:])
        if moves := list(parent.board().legal_moves):
            nodes.append(node := parent.add_variation(random.choice(moves)))
            node.nags.update(random.sample([1, 4, 14, 139], random.choice([0, 0, 1, 2])))
    for node in random.sample(nodes, 9):
        node.comments = random.sample(["[%clk 0:01:02]", "a (b; c", "1. e4 1-0", "5% :)"], 2)
    source, copy = (tmp_path_factory.getbasetemp() / name for name in ("peer.pgn", "copy.pgn"))
    source.write_text(game.accept(chess.pgn.StringExporter(columns=columns)), encoding="utf-8")
    write_games(copy, read_games(source))
    (again,) = peers_games(copy)
    assert (again.errors, peers_tree(again)) == ([], peers_tree(game))
    assert dict(game.headers).items() <= dict(again.headers).items()


def test_signs_and_remarks_are_written_as_every_program_reads_them(saved, tmp_path):
    text = '[Event "a"]\n(Sicilian) 1. e4 c5 = (1... f6 ± ; weak :}\n% x\n) 2. Nf3+- 1-0 {at once}'
    write_games(path := tmp_path / "out.pgn", read_games(saved(text)))
    assert path.read_text(encoding="utf-8").endswith(
        "\n\n{(Sicilian)} 1. e4 c5 $10 (1... f6 ± {weak :)}\n) 2. Nf3 $18 {at once} 1-0\n\n"
    )


def test_games_with_no_tags_keep_their_own_annotations(saved):
    games = read_games(saved("My games (2020)!\ne4 {a} e5\n# short\nf3 e5 g4?? Qh4# 0-1\nd4\n{b}"))
    assert [game.annotations for game in games] == [
        {1: ("{a}",)},
        {0: ("{short}",), 3: ("??",)},
        {1: ("{b}",)},
    ]


def test_a_line_of_epd_keeps_its_operations_as_a_game(saved):
    (game,) = read_games(saved('7k/8/6K1/8/8/8/8/RR6 w - - bm Ra8# Rb8#; am Ra7; id "two";'))
    assert game.tags == {"Event": "two", "Operations": "bm Ra8# Rb8#; am Ra7;"}
