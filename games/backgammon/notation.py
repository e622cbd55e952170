"""Reading positions, rolls and plays as people write them."""

import re
from collections import Counter
from itertools import accumulate, pairwise
from typing import NamedTuple

from games.backgammon.gnu_ids import MATCH_ID, POSITION_ID, read_match_id, read_position_id
from games.backgammon.moves import PASS, Play, Roll, legal_plays
from games.backgammon.sides import BAR, OFF, ONE, counts, opposite
from lazytree import MAX, MIN, LazytreeError, Turn

PLACES = {"bar": BAR, "b": BAR, "off": OFF, "o": OFF} | {str(n): n for n in range(BAR + 1)}
SIDES = {"white": MAX, "w": MAX, "black": MIN, "b": MIN}

ROLL = re.compile(r"\(?([1-6])[-–]?([1-6])\)?:?")
ROUTE = re.compile(r"(\w+(?:/\w+\*?)+)(?:\(([1-4])\))?(\*?)")
NO_PLAY = re.compile(r"\(?\b(can(not|['\u2019]t) move|no (move|play))\b\)?", re.IGNORECASE)
MOVE_NUMBER = re.compile(r"\d+[.)]")
ID_LABEL = re.compile(r"\b(gnubg|position|match) ?id\b|\bto (play|roll|move)\b", re.IGNORECASE)


class Setup(NamedTuple):
    white: dict[int, int]
    black: dict[int, int]
    mover: Turn
    dice: tuple[int, int] | None


def read_position(text: str) -> Setup | None:
    """Read a position ID and the words after it. Return None if the text is a list of moves."""
    first, *words = re.findall(r"[^\s,;:]+", ID_LABEL.sub(" ", text)) or [""]
    if not POSITION_ID.fullmatch(first):
        if len(first) > 8:
            raise LazytreeError(
                f'"{first[:40]}" is neither a roll nor a position ID, '
                "which is 14 letters such as 4HPwATDgc/ABMA"
            )
        return None
    mover, dice = MAX, None
    for word in words:
        if word.lower() in SIDES:
            mover = SIDES[word.lower()]
        elif MATCH_ID.fullmatch(word):
            is_white, dice = read_match_id(word)
            mover = MAX if is_white else MIN
        elif not (dice := read_roll(word)):
            raise LazytreeError(
                f'"{word[:40]}" after the position ID is not White, Black, a roll or a match ID'
            )
    mine, theirs = read_position_id(first)
    return Setup(mine, theirs, MAX, dice) if mover is MAX else Setup(theirs, mine, MIN, dice)


def split_moves(text: str) -> list[str]:
    """Split a game into its rolls and plays, and drop the numbers of the turns.

    >>> split_moves("1) 31: 8/5, 6/5   6-4 24/14")
    ['31:', '8/5 6/5', '6-4', '24/14']
    """
    moves: list[str] = []
    for word in re.findall(r"[^\s,;:]+:?", NO_PLAY.sub(PASS, text)):
        if "/" in word and moves and "/" in moves[-1]:
            moves[-1] += f" {word}"
        elif not MOVE_NUMBER.fullmatch(word):
            moves.append(word)
    return moves


def read_roll(text: str, in_order: bool = False) -> Roll | None:
    if not (found := ROLL.fullmatch(text.strip())):
        return None
    dice = [int(die) for die in found.groups()]
    return Roll(*dice if in_order else sorted(dice, reverse=True))


def read_play(text: str, mine: int, theirs: int, roll: Roll) -> Play | str | None:
    """The legal play that moves the checkers as `text` says, preferring one with no other hits."""
    if NO_PLAY.sub(PASS, text).strip().lower() == PASS:
        return PASS
    facing = counts(opposite(theirs))
    if not (routes := _routes(text)):
        return None
    legs = (leg for each in routes for leg in pairwise(place for place, _ in each))
    if not all(_is_open(source, target, roll, facing) for source, target in legs):
        return None
    moved = mine + sum(n * (ONE[stops[-1][0]] - ONE[stops[0][0]]) for stops, n in routes.items())
    stops = {stop for each in routes for stop in each[1:]}
    blots = {point for point in range(1, BAR) if facing[point] == 1}
    wanted = {place for place, is_starred in stops if is_starred or place in blots}
    fitting = {
        play: hits
        for play, (side, _) in legal_plays(mine, theirs, roll).items()
        if side == moved and isinstance(play, Play)
        if wanted <= (hits := {target for _, target, hit in play if hit})
    }
    plays = [play for play, hits in fitting.items() if hits == wanted] or list(fitting)
    if len(plays) > 1:
        raise LazytreeError(f'"{text}" could be {" or ".join(map(str, plays))}')
    return plays[0] if plays else None


def _is_open(source: int, target: int, roll: Roll, facing: bytes) -> bool:
    """Whether the dice can take a checker that far, and whether it may stop there."""
    dice = roll * 2 if roll.first == roll.second else roll
    reaches = {roll.second, *accumulate(dice)}
    return source > OFF if target == OFF else source - target in reaches and facing[target] < 2


def _routes(text: str) -> Counter[tuple[tuple[int, bool], ...]] | None:
    """How many checkers take each route. A route lists its places, and whether each has a star."""
    routes: Counter[tuple[tuple[int, bool], ...]] = Counter()
    for word in text.lower().replace(",", " ").split():
        if not (found := ROUTE.fullmatch(word)):
            return None
        route, number, last_star = found.groups()
        names = (route + last_star).split("/")
        if any(name.rstrip("*") not in PLACES for name in names):
            return None
        stops = tuple((PLACES[name.rstrip("*")], "*" in name) for name in names)
        routes[stops] += int(number or 1)
    return routes
