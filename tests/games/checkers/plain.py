"""Draughts and Samuel's parameters square by square, to test the bitboards against.

A position is a dict from (row, column) to b, w, B or W. For a parameter, White is the active side.
"""

from random import Random

from games.checkers import Board

CELLS = [(row, column) for row in range(8) for column in range(8) if (row + column) % 2]
NUMBER = {cell: number for number, cell in enumerate(CELLS, start=1)}
DOWN, UP = [(1, -1), (1, 1)], [(-1, -1), (-1, 1)]
WAYS = {"b": DOWN, "w": UP, "B": UP + DOWN, "W": UP + DOWN}


def from_diagram(diagram):
    marks = diagram.split()
    return {cell: mark for cell, mark in zip(CELLS, marks, strict=True) if mark != "."}


def from_board(board):
    return from_diagram(" ".join(line[:15] for line in str(board).splitlines()[:8]))


def as_board(pieces, mover):
    def listed(side):
        own = [(NUMBER[cell], piece) for cell, piece in pieces.items() if piece.lower() == side]
        return ",".join(f"{'K' * piece.isupper()}{number}" for number, piece in own)

    return Board.parse(f"{mover}:W{listed('w')}:B{listed('b')}")


def reversed_colours(pieces):
    other = dict(zip("bwBW", "wbWB", strict=True))
    return {(7 - row, 7 - column): other[piece] for (row, column), piece in pieces.items()}


def random_game(seed):
    """Each position of it, the last one too."""
    board, choose = Board(), Random(seed).choice
    while moves := board.moves():
        yield board
        board = board.play(choose(moves))
    yield board


def beyond(cell, way, times=1):
    return cell[0] + way[0] * times, cell[1] + way[1] * times


def is_empty(pieces, cell):
    return cell in NUMBER and cell not in pieces


def side_at(pieces, cell):
    return pieces.get(cell, "").lower()


def after(pieces, origin, target, taken=None):
    piece, rest = pieces[origin], {c: p for c, p in pieces.items() if c not in (origin, taken)}
    return rest | {target: piece.upper() if target[0] in (0, 7) else piece}


def steps(pieces, side):
    own = [cell for cell in pieces if side_at(pieces, cell) == side]
    tries = [(cell, beyond(cell, way)) for cell in own for way in WAYS[pieces[cell]]]
    return [(origin, target) for origin, target in tries if is_empty(pieces, target)]


def hops(pieces, side):
    """Each single jump, as where it starts, where it lands and what it takes."""
    return [
        (cell, beyond(cell, way, 2), beyond(cell, way))
        for cell in pieces
        if side_at(pieces, cell) == side
        for way in WAYS[pieces[cell]]
        if side_at(pieces, beyond(cell, way)) not in ("", side)
        and is_empty(pieces, beyond(cell, way, 2))
    ]


def moves(pieces, side):
    """The position after each legal move, by the move's name."""

    def onward(now, name, hop):
        later, name = after(now, *hop), f"{name}x{NUMBER[hop[1]]}"
        is_crowned = later[hop[1]] != now[hop[0]]
        more = [each for each in hops(later, side) if each[0] == hop[1] and not is_crowned]
        return [end for each in more for end in onward(later, name, each)] or [(name, later)]

    jumps = [end for hop in hops(pieces, side) for end in onward(pieces, NUMBER[hop[0]], hop)]
    return dict(jumps) or {
        f"{NUMBER[origin]}-{NUMBER[target]}": after(pieces, origin, target)
        for origin, target in steps(pieces, side)
    }


def parameters(pieces):
    """Those of Samuel's that look beyond a list of squares."""
    black = [cell for cell in pieces if side_at(pieces, cell) == "b"]
    empty = [cell for cell in CELLS if cell not in pieces]
    exposed, denied, threats, forks = set(), set(), set(), set()
    for origin, target in steps(pieces, "w"):
        stepped = after(pieces, origin, target)
        for hop in (each for each in hops(stepped, "b") if each[2] == target):
            exposed.add(target)
            if hop[1] not in [taken for _, _, taken in hops(after(stepped, *hop), "w")]:
                denied.add(target)
        rows = [taken[0] for start, _, taken in hops(stepped, "w") if start == target]
        threats |= {target} if rows else set()
        forks |= {target} if len(set(rows)) < len(rows) else set()
    reached = {target for _, target in steps(pieces, "w")}

    def around(cell, cells):
        return sum(beyond(cell, way) in cells for way in UP + DOWN)

    def flanks(cell, ways=DOWN):
        return [(beyond(cell, way), beyond(cell, way, -1)) for way in ways]

    def is_a_gap(cell):
        ends = flanks(cell, UP + DOWN)
        return any(one in black and (other in black or other not in NUMBER) for one, other in ends)

    return {
        "deny": len(denied),
        "dyke": sum(set(ends) <= set(black) for cell in black for ends in flanks(cell)),
        "exch": len(exposed - denied),
        "expos": sum(any(set(ends) <= set(empty) for ends in flanks(cell)) for cell in black),
        "fork": len(forks - exposed),
        "gap": sum(map(is_a_gap, empty)),
        "hole": sum(around(cell, black) >= 3 for cell in empty),
        "mob": len(reached),
        "mobil": len(reached - denied),
        "node": sum(around(cell, empty) >= 3 for cell in black),
        "pole": sum(pieces[cell] == "b" and not around(cell, pieces) for cell in black),
        "thret": len(threats),
    }
