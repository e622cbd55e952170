"""Exercise 12. Write the rules of Kayles.

Pins stand in a row, `XXXXX`. A move knocks down one pin, or two that are neighbours, and leaves a
`.` for each. It is written `(first, count)`, counting from 0, and moves come in sorted order.
Whoever knocks down the last pin wins, and the outcome is 1 or -1.
"""

from attrs import frozen

from lazytree import MAX, Turn


@frozen
class Kayles:
    pins: str = "XXXXX"
    turn: Turn = MAX
