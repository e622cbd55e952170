"""Asking a match's players for their stored moves again, to see whether they have changed."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from random import Random
from typing import NamedTuple

from more_itertools import split_when, tail

from lazytree.arena.combinators import at_random
from lazytree.arena.players import Locker, Player, Seat
from lazytree.arena.playing import advance
from lazytree.arena.referee import Referee
from lazytree.copying import Copy
from lazytree.errors import ForfeitError, StaleError
from lazytree.game import CHANCE, MAX, MIN, State
from lazytree.records.record import GameRecord, Seen
from lazytree.states.samples import Answer, first_change, rounded

MOST_GAMES, MOST_FORFEITS = 100, 4
FAULTS = "raised", "made the illegal move"
"""The forfeits that a player's code decides, and not its speed."""


class Question(NamedTuple):
    game: GameRecord
    ply: int
    state: State
    moves: tuple[object, ...]
    stored: Answer


def require_same_players(referee: Referee, stored: Iterable[GameRecord]) -> None:
    """Refuse to go on with games that these players, or these dice, would not have played."""
    games = list(islice(rest := iter(stored), MOST_GAMES))
    games += tail(MOST_FORFEITS, filter(_is_a_fault, rest))  # to the end, so that all are replayed
    games.sort(key=_is_a_fault, reverse=True)
    questions = [each for game in games for each in _questions(referee.state, game)]
    for name, player in [*referee.players.items(), (None, at_random())]:
        asked = [each for each in questions if _mover(each) == name]
        again = partial(_answers, referee, player, asked)
        if (at := first_change([each.stored for each in asked], again)) is not None:
            raise StaleError(
                f"{name or 'chance'} has changed since the stored games were played: move "
                f"{len(asked[at].moves) + 1} of game {asked[at].game.number} is not what it was. "
                "Undo the change, see that moves() has a fixed order, or name another file"
            )


def _is_a_fault(game: GameRecord) -> bool:
    return (game.reason or "").startswith(FAULTS)


def _mover(question: Question) -> str | None:
    turn = question.state.turn
    return None if turn is CHANCE else question.game.player(turn)


def _questions(start: State, game: GameRecord) -> list[Question]:
    """One side's, and then the other's."""
    steps = game.replayed(start)[len(game.opening.moves) :]
    states = [game.opening.reached(start), *(after for _, _, after in steps)]
    moves = (*game.opening.moves, *(move for _, move, _ in steps))
    answers = [*map(_answer, game.moves, game.seen), *[Answer(None)] * _is_a_fault(game)]
    questions = (
        Question(game, ply, state, moves[: len(game.opening.moves) + ply], answer)
        for ply, (state, answer) in enumerate(zip(states, answers, strict=False))
    )
    return sorted(questions, key=lambda each: (MAX, MIN, CHANCE).index(each.state.turn))


def _answers(referee: Referee, player: Player, asked: list[Question]) -> Iterator[Answer]:
    """As in the match, each side of each game has a copy of the player, a locker and a seed."""
    patience = referee.timeout and 20 * referee.timeout
    for side in split_when(
        asked, lambda a, b: a.game is not b.game or a.state.turn != b.state.turn
    ):
        copy = Copy(player)
        with Locker() as locker:
            for game, ply, state, moves, _ in side:
                random = Random(f"{referee.seed_of(game.number)} {ply}")
                seat = Seat(random, moves=moves, locker=locker, rehearsal=True)
                try:
                    _, move, result = advance(state, copy, seat, patience)
                except ForfeitError:
                    yield Answer(None)
                else:
                    yield _answer(move, Seen.of(result) if result else None)


def _answer(move: object, seen: Seen | None) -> Answer:
    return Answer(f"{move} {seen and rounded(seen.value)}", seen and seen.depth)
