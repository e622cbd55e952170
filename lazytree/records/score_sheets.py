"""What chess's PGN and draughts' PDN share: numbered pairs of moves, and a result such as 1-0."""

import re
from bisect import bisect
from collections.abc import Callable, Iterator, Mapping
from os import PathLike
from typing import Any

from attrs import evolve, frozen
from more_itertools import constrained_batches, flatten, split_when
from toolz import groupby

from lazytree.errors import LazytreeError
from lazytree.game import MIN, S, State
from lazytree.protocols import unclocked
from lazytree.records.pgn import (
    TaggedGame,
    annotations_by_ply,
    fields_of,
    is_refereed,
    main_text,
    numbered,
    read_tagged,
    split_annotations,
    tags_of,
    write_tagged,
)
from lazytree.records.reading import RejectedGame, read_each
from lazytree.records.record import GameRecord, Opening
from lazytree.records.spreadsheets import read_spreadsheet
from lazytree.states.notation import unique_reading
from lazytree.titles import DATE, is_title

BY_POINTS = {1: "1-0", 0.5: "1/2-1/2", 0: "0-1", None: "*"}
FIRST_NUMBER = re.compile(r"\W*1\s?[.)](?!\s?[.…])")
NUMBER = re.compile(r"(?:^|\s)[0-9]+\s?[.)]+\s*\w{0,2}[0-9]")


@frozen(kw_only=True)
class ScoreSheets:
    """One game's dialect of PGN.

    `read_game` splits a text into its moves and its result, and `outcomes` says what each result
    means. `move` matches a move. `remark` is the sign that starts a comment in a game with tags,
    and `signs` matches any other annotations, such as chess's `+-`. `split_position` splits a line
    that starts with a FEN into the FEN and the moves.
    """

    read_game: Callable[[str], tuple[list[str], str | None]]
    outcomes: Mapping[str, int]
    move: re.Pattern[str]
    remark: str
    signs: str | None = None
    split_position: Callable[[str], tuple[str, str] | None] = lambda line: None

    def read(
        self, path: str | PathLike[str], record: Callable[[TaggedGame, int], GameRecord]
    ) -> Iterator[GameRecord | RejectedGame]:
        """Yield `record(game, number)` for each game, with or without tags, or in a spreadsheet."""
        blocks = self.rows(path) or flatten(map(self._split_at_fens, read_tagged(path)))
        games = (game for block in blocks for game in self._games_in(block))
        return read_each(path, ((game.line, game) for game in games), record)

    def rows(self, path: str | PathLike[str]) -> Iterator[TaggedGame] | None:
        """The games of a spreadsheet, or None if the file is not one."""
        rows = read_spreadsheet(path, lambda cell: len(self.move.findall(cell)))
        return rows and map(self._reject_words, rows)

    def replayed(
        self, game: TaggedGame, root: S, name: Callable[[S], str | None], **fields: Any
    ) -> GameRecord:
        """Replay the game from `root`. `name` gives the notation for a starting position.

        A game that went on after a draw could have been claimed is replayed without that rule.
        """
        words, result = self.read_game("\n".join(game.lines.values()))
        tagged = self.read_game(game.tags.get("Result", ""))[1]
        recorded = {self.outcomes[each] for each in self.outcomes.keys() & {result, tagged}}
        try:
            end, moves = _played(root, words)
            outlasts_the_draw = end.outcome() == 0 and any(recorded)
        except LazytreeError:
            outlasts_the_draw = True  # if not, the second replay raises the same error
        if outlasts_the_draw:
            end, moves = _played(root := unclocked(root), words)
        if end.outcome() is None and len(recorded) > 1:
            raise LazytreeError(f"its Result is {tagged}, but its moves end in {result}")
        conceded = recorded.pop() if recorded and end.outcome() is None else None
        fields = _heading(game.tags, conceded) | {"annotations": game.annotations} | fields
        return GameRecord.ending_in(end, moves, opening=Opening(name(root)), **fields)

    def written(
        self, game: GameRecord, root: State, tags: Mapping[str, str], first: int = 1
    ) -> str:
        """One game's text, with its moves numbered from `first`."""
        result = BY_POINTS[game.points]
        moves, ply = [*game.opening.moves, *game.moves], 2 * (first - 1) + (root.turn is MIN)
        parts = [*numbered(moves, game.annotations, ply), result]
        batches = constrained_batches(parts, 80, get_len=lambda part: len(part) + 1, strict=False)
        lines = map(" ".join, batches)
        return write_tagged({**tags, **tags_of(game), "Result": result}, ["", *lines])

    def _reject_words(self, row: TaggedGame) -> TaggedGame:
        """Reject a row with words in place of moves, which would be skipped as a title."""
        if row.lines and not any(map(self._has_moves, row.lines.values())):
            row.fault = "it has words in place of its moves"
        return row

    def _split_at_fens(self, block: TaggedGame) -> Iterator[TaggedGame]:
        """In text with no tags, a FEN starts a game: the moves on its line, or else those below."""
        if block.has_tags:
            yield block
            return
        game = TaggedGame(block.line)
        for at, line in block.lines.items():
            if not (parts := self.split_position(line)):
                game.lines[at] = line
                continue
            yield game
            game = TaggedGame(at, {"FEN": parts[0]}, {at: parts[1]})
            if self.move.search(parts[1]):
                yield game
                game = TaggedGame(at + 1)
        yield game

    def _games_in(self, block: TaggedGame) -> Iterator[TaggedGame]:
        """Split at each result and each move 1. With no tags or numbers, each line is a game."""
        cut = split_annotations(block.lines, self.remark if block.has_tags else "#", self.signs)
        lines = {at: main_text(line) for at, line in cut.items()}
        are_wrapped = block.has_tags or any(map(self._is_punctuated, lines.values()))

        def is_a_boundary(before: int, after: int) -> bool:
            is_marked = self._has_result(lines[before]) or FIRST_NUMBER.match(lines[after])
            return not are_wrapped or bool(is_marked)

        moves = [at for at, line in lines.items() if self._has_moves(DATE.sub("", line))]
        games = list(split_when(moves, is_a_boundary)) or [[]] * block.has_tags
        # A line of annotations alone goes with the next moves, or else with the last.
        starts = [game[-1] + 1 for game in games[:-1]]
        kept = sorted([*moves, *(at for at, line in lines.items() if not line.strip())])
        annotated = groupby(lambda at: bisect(starts, at), kept)
        for number, game in enumerate(games):
            heading = block if block.has_tags and number == 0 else TaggedGame(game[0])
            pieces = flatten(cut[at] for at in annotated.get(number, []))
            notes = annotations_by_ply(pieces, self._count)
            yield evolve(heading, lines={at: lines[at] for at in game}, annotations=notes)

    def _count(self, text: str) -> int:
        return len(self.read_game(text)[0])

    def _has_moves(self, line: str) -> bool:
        """Whether the line has moves. Mistyped ones count, so that they reject their game."""
        return bool(self.move.search(line) or self._is_punctuated(line) or not is_title(line))

    def _has_result(self, line: str) -> bool:
        return self.read_game(line)[1] is not None

    def _is_punctuated(self, line: str) -> bool:
        """Whether the line has a move number or a result."""
        return self._has_result(line) or NUMBER.search(line) is not None


def _heading(tags: Mapping[str, str], conceded: int | None) -> dict[str, Any]:
    """The fields from the tags. `conceded` is the outcome of a game ended off the board."""
    if conceded is None:
        return fields_of(tags)
    outcome = None if is_refereed(tags) else conceded
    return fields_of(tags, points=(1 + conceded) / 2) | {"outcome": outcome}


def _played(root: S, words: list[str]) -> tuple[S, list[str]]:
    steps = unique_reading(root, words)
    return steps[-1][-1] if steps else root, [str(move) for _, move, _ in steps]
