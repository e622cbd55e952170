"""Pig solved by value iteration.

Banked points are never lost, so play can only circle within one pair of scores. Solving the pairs
one by one, from the highest sum down, needs none of the two million boards that the toolkit's
`value_iteration` would build.
"""

from functools import cache

from games.pig.board import Board
from lazytree import LazytreeError
from lazytree.errors import LimitError

HIGHEST_GOAL = 200
TOLERANCE = 1e-12

Turns = dict[tuple[int, int], list[float]]
"""The chance to win by rolling at each stake, keyed by the mover's score and the other's."""


def win_probability(board: Board) -> float:
    """The chance that the mover wins, if both play their best.

    >>> round(win_probability(Board(goal=2)), 6)  # 6/7
    0.857143
    """
    if board.outcome() is not None:
        return 1
    rolling, holding = _roll_and_hold(board.goal, board.mine, board.theirs, board.at_stake)
    return rolling if board.is_rolling else max(rolling, holding)


def exact(board: Board) -> float:
    """MAX's expected outcome under best play, as an evaluator."""
    return (2 * win_probability(board) - 1) * board.mover.sign


def holds_at(mine: int, theirs: int, goal: int = 100) -> list[int]:
    """The stakes at which holding is better than rolling, short of the goal.

    >>> holds_at(0, 0, goal=10)
    []
    """
    if not 0 <= min(mine, theirs) <= max(mine, theirs) < goal:
        raise LazytreeError(f"scores run from 0 to {goal - 1}, but these are {mine} and {theirs}")
    options = (_roll_and_hold(goal, mine, theirs, stake) for stake in range(goal - mine))
    return [stake for stake, (rolling, holding) in enumerate(options) if holding > rolling]


def _roll_and_hold(goal: int, mine: int, theirs: int, at_stake: int) -> tuple[float, float]:
    turns = _solved(goal)
    return turns[mine, theirs][at_stake], 1 - turns[theirs, mine + at_stake][0] if at_stake else 0


@cache
def _solved(goal: int) -> Turns:
    if goal > HIGHEST_GOAL:
        raise LimitError(f"Pig is solved up to a goal of {HIGHEST_GOAL}, not {goal}")
    turns: Turns = {}
    for total in reversed(range(2 * goal - 1)):
        for mine in range(max(0, total - goal + 1), total // 2 + 1):
            turns |= _pair(turns, goal, mine, total - mine)
    return turns


def _pair(turns: Turns, goal: int, mine: int, theirs: int) -> Turns:
    """Solve one pair of scores. Each side's turn depends on the other's, so this iterates."""
    my_holds = [1 - turns[theirs, banked][0] for banked in range(mine + 1, goal)]
    their_holds = [1 - turns[mine, banked][0] for banked in range(theirs + 1, goal)]

    def round_trip(guess: float) -> Turns:
        their_turn = _turn(their_holds, after_a_one=1 - guess)
        return {(theirs, mine): their_turn, (mine, theirs): _turn(my_holds, 1 - their_turn[0])}

    guess = turns.get((mine + 1, theirs), [1.0])[0]
    while abs((once := (pair := round_trip(guess))[mine, theirs][0]) - guess) > TOLERANCE:
        # Once the choices are right the error shrinks by a steady ratio, so leap to its limit,
        # as in Aitken's method.
        ratio = (round_trip(once)[mine, theirs][0] - once) / (once - guess)
        guess += (once - guess) / (1 - ratio)
    return pair


def _turn(holds: list[float], after_a_one: float) -> list[float]:
    """The chance to win by rolling at each stake, given the chance by holding 1, 2 and so on."""
    rolls = []
    # The values with 1 to 6 more points at stake. Slicing a list would take twice as long.
    one = two = three = four = five = six = 1.0
    for hold in reversed([0, *holds]):
        rolls.append(roll := (after_a_one + two + three + four + five + six) / 6)
        one, two, three, four, five, six = (
            roll if roll > hold else hold,
            one,
            two,
            three,
            four,
            five,
        )
    return rolls[::-1]
