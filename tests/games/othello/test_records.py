import struct
from itertools import islice
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from more_itertools import first, one, sliced

from games.othello import Board, Board4, Board6
from games.othello.records import read_games, read_problems, write_games
from lazytree import LazytreeError, replay
from lazytree.arena import at_random, play
from lazytree.records import GameRecord, Opening, RejectedGame

WIPEOUT = ["f5", "f4", "c3", "c6", "c5", "d6", "f3", "c4", "c7"]
BEFORE_A_PASS = ["f5", "f6", "d3", "g5", "h5", "h4", "f7", "h6"]
START = "BO[8 -------- -------- -------- ---O*--- ---*O--- -------- -------- -------- *]"
FFO_1 = "--XXXXX--OOOXX-O-OOOXXOX-OXOXOXXOXXXOXXX--XOXOXX-XXXOOO--OOOOO--"


@pytest.fixture
def read(tmp_path):
    def read(content, name="games"):
        (path := tmp_path / name).write_bytes(
            content if isinstance(content, bytes) else content.encode()
        )
        return list(read_games(path))

    return read


def wthor(*games, promised=None, size=8):
    header = struct.pack("<4BIHH4B", 20, 26, 1, 2, promised or len(games), 0, 1999, size, 0, 54, 0)
    codes = (
        bytes(10 * int(row) + " abcdefghi".index(column) for column, row in each) for each in games
    )
    return header + b"".join(struct.pack("<3H2B60s", 0, 1, 2, 64, 40, each) for each in codes)


def names(width, *listed):
    header = struct.pack("<4BIHH4B", 20, 26, 1, 2, 0, len(listed), 0, 0, 0, 0, 0)
    return header + b"".join(name.encode("latin-1").ljust(width, b"\0") for name in listed)


def outline(games):
    return [each.reason if isinstance(each, RejectedGame) else len(each.moves) for each in games]


def test_a_wthor_game_has_its_names_result_and_theoretical_score(read, tmp_path):
    (tmp_path / "WTHOR.JOU").write_bytes(names(20, "???", "Noël A", "B"))
    (tmp_path / "wthor.trn").write_bytes(names(26, "Open"))
    game = one(read(wthor(WIPEOUT)))
    assert (game.players, game.moves, game.outcome) == (("Noël A", "B"), tuple(WIPEOUT), 64)
    assert (game.tags["Event"], game.tags["Date"], game.solved) == ("Open", "1999", {6: 16})


def test_wthor_passes_are_put_back_and_a_game_that_stops_early_is_a_game(read):
    game = one(read(wthor([*BEFORE_A_PASS, "c5"])))
    assert (game.moves[-2:], game.points, game.players[0]) == (("pass", "c5"), None, "player 1")


def test_a_bad_wthor_game_is_named_by_number_and_move_and_the_others_load(read):
    games = read(wthor(WIPEOUT, ["f5", "a1"], ["f5", "i9"], [*WIPEOUT, "a1"], WIPEOUT))
    assert outline(games) == [
        9,
        'move 2: "a1" is not legal for White; legal: f4 d6 f6',
        'move 2: "code 99" is not legal for White; legal: f4 d6 f6',
        'move 10: "a1" is not legal: the game is over',
        9,
    ]
    assert [each.number for each in games] == [1, 2, 3, 4, 5]


@pytest.mark.parametrize(("end", "where"), [(100, "16 bytes into"), (84, "just before")])
def test_a_truncated_wthor_file_says_where_it_ends(read, end, where):
    reason = f"the file ends at byte {end}, {where} this game; its header promises 3 games"
    assert outline(read(wthor(WIPEOUT, WIPEOUT, WIPEOUT)[:end])) == [9, reason]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (wthor(WIPEOUT)[:9], "ends at byte 9, inside"),
        (b"", "ends at byte 0, inside"),
        (b"<html>404 not found</html>", "is not a WTHOR file"),
        (names(20, "A"), "is a list of names"),
        (wthor(WIPEOUT, size=10), "10×10"),
    ],
)
def test_a_file_that_holds_no_wthor_games_is_refused(read, content, message):
    with pytest.raises(LazytreeError, match=message):
        read(content, "games.WTB")


@pytest.mark.parametrize(
    "text",
    [
        '[Black "Ann"]\n[White "Bob"]\n1. F5 F4\n2. C3 C6\n3. C5 D6\n4. F3 C4\n5. C7\n',
        '\ufeffMy games\r\n\r\n[black "Ann"] [WHITE "Bob"]\r\n\r\nf5f4c3c6c5d6f3c4c7 64-0\r\n',
        '[Black "Ann"]\n[White "Bob"]\n1.f5 {a\nnote} f4! (1... d6 (1... f6)) 2.c3 $1 c6 ; why\n'
        "3.c5 d6?? 4.f3 c4 5.c7 1-0",
        f"1 (;GM[Othello]PB[Ann]PW[Bob]TY[8]{START}B[f5//1]W[F4/-2.5/0:03]B[c3]W[c6]B[c5]W[d6]"
        "B[f3]W[c4]B[c7];)",
        "1 (;\nGM[Othello]PB[Ann]PW[Bob]B[f5]W[f4]B[c3]W[c6]B[c5]W[d6]B[f3]W[c4]B[c7];)",
        "Games\n(;gm[othello] pb[Ann] pw[Bob]\r\n"
        "b[f5]w[f4]b[c3]\r\nw[c6]b[c5]w[d6]b[f3]w[c4]b[c7]\n;)",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_pgn_and_ggf_read_as_people_save_them(read, text, encoding):
    game = one(read(text.removeprefix("\ufeff" * (encoding == "utf-16")).encode(encoding)))
    assert (game.players, game.moves, game.points) == (("Ann", "Bob"), tuple(WIPEOUT), 1)


@pytest.mark.parametrize("encoding", ["utf-8", "latin-1"])
def test_a_name_keeps_its_accents(read, encoding):
    assert one(read('[Black "Noël Hervé"]\n1. F5'.encode(encoding))).players[0] == "Noël Hervé"


def test_a_bad_pgn_game_is_named_with_its_line_and_one_without_moves_is_kept(read):
    games = read(
        '[Black "a"]\n1. F5\n[Black "b"]\n1. F5 Z9\n[Black "c"]\n\n[Black "d"]\n[Date 1]\n'
    )
    assert [getattr(each, "line", None) for each in games] == [None, 3, None, 7]
    assert outline(games)[::2] == [1, 0]
    assert ('move 2: "z9"' in games[1].reason, "[Date 1]" in games[3].reason) == (True, True)


@pytest.mark.parametrize("tag", ['[Event "b]', "[Event b]"])
def test_a_broken_first_tag_spoils_its_own_game_alone(read, tag):
    before, bad, after = read(f'[Event "a"]\n1. F5 D6\n\n{tag}\n[Date "1"]\n1. F5\n[Event "c"]\nF5')
    assert (len(before.moves), bad.number, bad.line, after.number) == (2, 2, 4, 3)
    assert tag in bad.reason


@pytest.mark.parametrize(
    ("game", "reason"),
    [
        ("(;GM[Othello]B[f5]B[d6];)", "move 2: B[d6] is played out of turn"),
        ("(;GM[Othello]B[f5]W[PA];)", 'move 2: "pass" is not legal for White'),
        ("(;GM[Othello]B[f5]W[d", "breaks off after B[f5]"),
        ("(GM[Othello]B[f5];)", 'does not open with "(;"'),
        ("(;GM[Othello]TY[8a]B[f5];)", "anti-Othello"),
        ("(;GM[Othello]TY[10]B[f5];)", "size 10"),
        ("(;GM[Amazons]B[f5];)", "a game of Amazons"),
        ("(;GM[Othello]BO[8 --- *];)", "3 cells"),
    ],
)
def test_a_bad_ggf_game_has_its_true_reason_and_spoils_no_other(read, game, reason):
    before, bad, after = read(f"3 (;GM[Othello]B[f5];){game}(;GM[Othello]B[f5]W[d6];)")
    assert (len(before.moves), bad.number, len(after.moves)) == (1, 2, 2)
    assert reason in bad.reason


@pytest.mark.parametrize("written", ["B[PA]", "B[pass//1]", ""])
def test_a_ggf_pass_may_be_written_or_not(read, written):
    moves = "".join(f"{'BW'[ply % 2]}[{move}]" for ply, move in enumerate(BEFORE_A_PASS))
    assert one(read(f"(;GM[Othello]{moves}{written}W[c5];)")).moves[-2:] == ("pass", "c5")


def test_obf_scores_become_blacks_and_a_problem_is_a_game_of_its_best_move(read, tmp_path):
    swapped = FFO_1.translate(str.maketrans("XO", "OX"))
    lines = [
        "FFO",
        f"{FFO_1} X; H1:+12; G8:+18;",
        f"{swapped.lower()} o;g8:+18",
        f"{FFO_1} X; A1:+2;",
    ]
    games = read("\n".join([*lines, f"{FFO_1[1:]} X;", f"{FFO_1} X"]))
    assert [each.moves for each in (games[0], games[1], games[4])] == [("g8",), ("g8",), ()]
    assert ('"a1" is not legal' in games[2].reason, games[3].line) == (True, 5)
    assert [each.value for each in islice(read_problems(tmp_path / "games"), 2)] == [18, -18]


@pytest.mark.parametrize("gap", " /")
def test_the_rows_of_an_obf_diagram_may_be_apart(read, gap):
    assert one(read(f"{gap.join(sliced(FFO_1, 8))} X; G8:+18;")).moves == ("g8",)


@pytest.mark.parametrize("above", ["My games", "f5"])
def test_a_ruler_among_transcripts_is_no_diagram(read, above):
    assert outline(read(f"{above}\n{'-' * 70}\nf5d6")) == [1] * (above == "f5") + [2]


def test_transcripts_are_a_game_a_line(read):
    assert outline(read("Openings\nF5 D6\n\nf5a1\n" + "".join(WIPEOUT)))[::2] == [2, 9]


@pytest.mark.parametrize("suffix", [".pgn", ".ggf", ".TXT"])
@given(
    seed=st.integers(0, 10**6),
    kind=st.sampled_from([Board, Board6, Board4]),
    plies=st.integers(2, 90),
)
def test_what_is_written_reads_back(tmp_path_factory, suffix, seed, kind, plies):
    game = GameRecord.of(islice(play(kind(), at_random(), at_random(), seed=seed), plies))
    write_games(path := tmp_path_factory.getbasetemp() / f"games{suffix}", [game, game], kind())
    for again in list(read_games(path, kind())):
        assert again.moves == game.moves
        assert (again.outcome, again.opening.root(kind())) == (game.outcome, kind())
    assert again.number == 2


@pytest.mark.parametrize("suffix", [".pgn", ".ggf"])
def test_names_stay_text_and_a_position_of_its_own_is_kept(tmp_path, suffix):
    name, opening = 'A "B" \\ é;)\n[Result "x"](;GM[x]', Opening(f"{FFO_1} O")
    game = GameRecord(
        players=(name, "{c"),
        opening=opening,
        moves=Board.parse(opening.position).moves()[:1],
        tags={"Event": "Open"},
    )
    write_games(tmp_path / f"g{suffix}", [game])
    again = one(read_games(tmp_path / f"g{suffix}"))
    kept = name.replace("\n", " ").translate(
        str.maketrans("[]", "()" if suffix == ".ggf" else "[]")
    )
    assert (again.players, again.tags["Event"]) == ((kept, "{c"), "Open")
    assert again.replayed(Board()) == game.replayed(Board())


def test_a_transcript_refuses_a_position_of_its_own_and_the_old_file_stays(tmp_path):
    (path := tmp_path / "g.txt").write_text("old")
    with pytest.raises(LazytreeError, match="game 2 starts from a position of its own"):
        write_games(path, [GameRecord(), GameRecord(number=2, opening=Opening(f"{FFO_1} X"))])
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


@pytest.mark.parametrize(
    "game", ['[Black "a"]\n1. F5\n', "(;GM[Othello]B[f5];)\n", f"{FFO_1} X\n", "f5\n"]
)
def test_the_stream_is_lazy(tmp_path, game):
    (tmp_path / "g").write_text(game * 1000 + "x" * 10_000_000)
    games = read_games(tmp_path / "g")
    assert first(games).number == 1
    with pytest.raises(LazytreeError, match="passes 10,000,000"):
        list(games)


@given(
    st.sampled_from([wthor(WIPEOUT, WIPEOUT), b'[FEN "f5"]\n[Result "3-2"]\n1. D6 C3\n'])
    | st.just(f"(;GM[Othello]TY[8]RE[2]{START}B[f5//1];){FFO_1} X; G8:1".encode()),
    st.integers(0, 10**6),
)
def test_damage_never_raises_anything_but_our_own_error(tmp_path_factory, content, seed):
    random, damaged = Random(seed), bytearray(content)
    for _ in range(3):
        damaged[random.randrange(len(damaged))] = random.choice(b'\0\xff[](;:9 X-\n"')
    (path := tmp_path_factory.getbasetemp() / "damaged").write_bytes(damaged)
    try:
        kinds = {type(each) for each in read_games(path)}
    except LazytreeError as error:
        assert str(path) in str(error)  # noqa: PT017
    else:
        assert kinds <= {GameRecord, RejectedGame}


def test_the_games_of_1985_are_the_same_in_wthor_and_in_pgn(data):
    games = list(read_games(data / "othello/wthor/WTH_1985.wtb"))
    in_pgn = list(read_games(data / "othello/pgn/WTH_1985.pgn"))
    assert sorted(each.moves for each in games) == sorted(each.moves for each in in_pgn)
    finished = [each for each in games if each.outcome is not None]
    assert (len(games), len(finished)) == (954, 946)
    assert all(each.tags["Result"].startswith(f"{32 + each.outcome // 2}-") for each in finished)


def test_ggs_games_replay_on_their_own_boards(data):
    small, random_start, usual = read_games(data / "othello/ggf/test2.ggf")
    assert (small.outcome, usual.outcome) == (-2, 0)
    assert replay(small.opening.root(Board4()), small.moves).outcome() == -2
    assert random_start.outcome == round(-22.87 - 3.133)  # the file's result, less the komi


@pytest.mark.parametrize("name", ["a;)[b", "a ;)\nb\n(; c", f";){'a' * 300}"])
def test_a_ggf_game_does_not_end_inside_a_value(read, name):
    games = read(f"(;GM[Othello]PB[{name}]B[f5];)" * 2)
    assert [(game.players[0], game.moves) for game in games] == [(name, ("f5",))] * 2


def through(tmp_path, game, *suffixes):
    for suffix in suffixes:
        write_games(tmp_path / f"copy{suffix}", [game])
        game = one(read_games(tmp_path / f"copy{suffix}"))
    return game


@pytest.mark.parametrize(
    ("fields", "points", "reason"),
    [
        ("RE[+64.00:r]", 1, "resigned"),
        ("RE[-2.000:t]", 0, "lost by time forfeit"),
        ("RE[+0.000:s]", 0.5, "agreed drawn"),
        ("RE[-60.87:r]KM[-3.13]", 0, "resigned"),
        ("RE[+2.000]", None, None),
        ("RE[?]", None, None),
    ],
)
def test_the_flag_of_a_ggf_result_ends_the_game(read, tmp_path, fields, points, reason):
    game = one(read(text := f"(;GM[Othello]PB[a]PW[b]TY[8]{fields}{START}B[f5];)\n"))
    for each in game, through(tmp_path, game, ".pgn"), through(tmp_path, game, ".ggf"):
        assert (each.points, each.outcome, each.reason) == (points, None, reason)
    assert (tmp_path / "copy.ggf").read_text() == text


@pytest.mark.parametrize("moves", ["f5", "".join(WIPEOUT)])
@pytest.mark.parametrize("text", ['[Result "31-33"]\n{}', '[Event "a"]\n{} 31-33'])
def test_a_recorded_result_stays_though_the_board_gives_the_points(read, tmp_path, text, moves):
    copy = through(tmp_path, one(read(text.format(moves))), ".ggf", ".pgn")
    assert (copy.tags["Result"], copy.points) == ("31-33", None if moves == "f5" else 1)


def test_ggf_holds_other_tags_in_the_comments_that_nboard_skips(read, tmp_path):
    game = one(read('[Site "Paris"]\n[Round "3.1"]\n[PB "x"]\n[Black "a"]\n1. F5'))
    copy = through(tmp_path, game, ".ggf")
    assert (copy.tags["Site"], copy.tags["Round"], copy.players) == ("Paris", "3.1", ("a", "?"))
    assert "CO[Site=Paris]CO[Round=3.1]CO[PB=x]BO[" in (tmp_path / "copy.ggf").read_text()


def test_a_ggf_game_comes_back_from_pgn_with_its_evaluations_times_and_comments(read, tmp_path):
    moves = "".join(f"{'BW'[ply % 2]}[{move}//{ply}]" for ply, move in enumerate(BEFORE_A_PASS))
    heading = f"(;GM[Othello]PC[GGS]DT[1]PB[a]PW[b]TY[8]RE[?]{START}CO[a=b]"
    game = one(read(text := f"{heading}{moves}B[PA//4.2]W[c5/-2.39/0:01]CO[a smile ;)];)\n"))
    assert game.annotations[10] == ("{[%ggf -2.39/0:01]}", "{a smile ;)}")
    through(tmp_path, game, ".pgn", ".ggf")
    assert (tmp_path / "copy.ggf").read_text() == text


def test_the_annotations_of_pgn_stay_with_their_moves_across_a_pass(read, tmp_path):
    game = one(read(f'[Black "a"]\n{"".join(BEFORE_A_PASS)} {{stuck}} c5! (e3) ; so\nf4 $2'))
    expected = {8: ("{stuck}",), 10: ("!", "(e3)", "{so}"), 11: ("$2",)}
    assert game.annotations == through(tmp_path, game, ".pgn").annotations == expected
    assert "H6 {stuck}\n5. C5! (e3) {so}\n5... F4 $2\n" in (tmp_path / "copy.pgn").read_text()


def test_a_transcripts_comment_and_a_problems_scores_are_kept(read):
    assert one(read("f5d6c3 # the {Tiger}\n")).annotations == {3: ("{the (Tiger)}",)}
    swapped = FFO_1.translate(str.maketrans("XO", "OX"))
    assert one(read(f"{swapped} O; G8:+18; H1:-2;")).tags == {"Scores": "g8:+18; h1:-2"}


@pytest.mark.parametrize("suffix", [".pgn", ".ggf", ".txt"])
@pytest.mark.parametrize(
    "games", [[[]], [[], WIPEOUT], [WIPEOUT, []], [[], [], ["f5"]], [[*BEFORE_A_PASS, "pass"]]]
)
def test_a_game_with_no_moves_and_a_last_pass_are_kept(tmp_path, suffix, games):
    write_games(path := tmp_path / f"g{suffix}", [GameRecord(moves=tuple(each)) for each in games])
    assert [list(game.moves) for game in read_games(path)] == games


def test_two_transcripts_stay_two_though_together_they_would_make_a_game(read):
    first, second = "f5f4g3e6d7c5b5d6", "d3"
    assert [len(game.moves) for game in read(f"{first}\n{second}\n")] == [8, 1]
    assert one(read(first + second)).outcome == 64
    assert one(read("f5f4c3\nc6c5d6\nf3c4c7\n")).outcome == 64


def test_a_transcript_refuses_a_game_on_another_board(read, tmp_path):
    with pytest.raises(LazytreeError, match="game 1 starts from a position of its own"):
        write_games(tmp_path / "g.txt", read("(;GM[Othello]TY[4]B[b1];)"))
