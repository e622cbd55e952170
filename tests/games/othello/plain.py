"""Othello square by square, to check the bitboards. `cells` maps (column, row) to a mark."""

from itertools import product


def cells_of(board):
    rows = [line.split()[1:] for line in str(board).splitlines()[1:-1]]
    return {(x, y): mark for y, row in enumerate(rows) for x, mark in enumerate(row)}


def name(square):
    return "abcdefgh"[square[0]] + str(square[1] + 1)


def flips(cells, square, own):
    flipped = []
    for dx, dy in product((-1, 0, 1), repeat=2):
        run, (x, y) = [], square
        while cells.get((x := x + dx, y := y + dy), "-") not in ("-", own):
            run.append((x, y))
        if cells.get((x, y)) == own:
            flipped += run
    return flipped


def successors(cells, own):
    """The cells after each move that places a disc, by the move's name, from a1 to h8."""
    return {
        name(square): cells | dict.fromkeys([square, *flipped], own)
        for square, mark in cells.items()
        if mark == "-" and (flipped := flips(cells, square, own))
    }


def balance(cells, weight=lambda square: 1):
    return sum({"X": 1, "O": -1, "-": 0}[mark] * weight(square) for square, mark in cells.items())
