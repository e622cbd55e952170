"""The rules of Pig, as an immutable position."""

import re

from attrs import frozen

from lazytree import CHANCE, MAX, IllegalMoveError, LazytreeError, Turn, replay

ROLL = "roll"
HOLD = "hold"
FACES = 1, 2, 3, 4, 5, 6
GOAL = re.compile(r"\s*(?:to|goal) *([0-9]{1,9})\b[\s:,;]*", re.IGNORECASE)
SCORES = re.compile(r"([0-9]{1,9}) *(?:\+ *([0-9]{1,9}) *)?[-–] *([0-9]{1,9})\s*")


@frozen
class Board:
    """Pig: roll or hold; the first to 100 points wins.

    The `mover` has banked `mine`. A 1 loses what is `at_stake`, and holding banks it. With nothing
    at stake the mover must roll, and with enough to reach the `goal` has won.

    >>> print(Board.parse("roll 4 roll 6 hold roll 5"))
    MAX 10, MIN 0 and 5 at stake; the goal is 100
    MIN to move
    """

    goal: int = 100
    mine: int = 0
    theirs: int = 0
    at_stake: int = 0
    mover: Turn = MAX
    is_rolling: bool = False

    bounds = (-1, 1)
    draw_value = 0

    @property
    def turn(self) -> Turn:
        return CHANCE if self.is_rolling else self.mover

    def moves(self) -> tuple[str | int, ...]:
        if self.outcome() is not None:
            return ()
        return FACES if self.is_rolling else (ROLL, HOLD) if self.at_stake else (ROLL,)

    def probability(self, face: int) -> float:
        return 1 / len(FACES)

    def play(self, move: str | int) -> "Board":
        if move not in self.moves():
            raise IllegalMoveError(move, self.moves())
        goal, mine, theirs, at_stake = self.goal, self.mine, self.theirs, self.at_stake
        if move == ROLL:
            return Board(goal, mine, theirs, at_stake, self.mover, is_rolling=True)
        if isinstance(move, str) or move == 1:  # holding or a 1 ends the turn
            banked = mine + at_stake if move == HOLD else mine
            return Board(goal, theirs, banked, 0, self.mover.rival)
        return Board(goal, mine, theirs, at_stake + move, self.mover)

    def outcome(self) -> int | None:
        if self.mine + self.at_stake < self.goal:
            return None
        return self.mover.sign

    @staticmethod
    def parse(text: str) -> "Board":
        """Read any goal, and then the moves so far, or MAX's score and stake and MIN's score.

        >>> Board.parse("to 50: 30+8 - 41")
        Board(goal=50, mine=30, theirs=41, at_stake=8, mover=MAX, is_rolling=False)
        """
        goal = 100
        if found := GOAL.match(text):
            text, goal = text[found.end() :], int(found[1])
        found = SCORES.fullmatch(text.strip())
        mine, at_stake, theirs = map(int, found.groups("0")) if found else (0, 0, 0)
        if max(mine, theirs) >= goal:
            raise LazytreeError(
                f"a banked score of {max(mine, theirs)} has reached the goal, {goal}"
            )
        return replay(Board(goal, mine, theirs, at_stake), "" if found else text)

    def __str__(self) -> str:
        mine = f"{self.mine} and {self.at_stake} at stake" if self.at_stake else self.mine
        first, second = (mine, self.theirs) if self.mover is MAX else (self.theirs, mine)
        doing = "has won" if self.outcome() else "rolls" if self.is_rolling else "to move"
        return f"MAX {first}, MIN {second}; the goal is {self.goal}\n{self.mover} {doing}"
