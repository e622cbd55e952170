"""Alpha-beta in the forms that courses set. Each is right, and the tests edit in the mistakes."""

NEGAMAX = """
def search(state, depth, alpha, beta, evaluate, colour=1):
    if state.outcome() is not None:
        return colour * state.outcome()
    if depth == 0:
        return colour * evaluate(state)
    best = -inf
    for move in state.moves():
        value = -search(state.play(move), depth - 1, -beta, -alpha, evaluate, -colour)
        best = max(best, value)
        alpha = max(alpha, best)
        if alpha >= beta:
            break
    return best
"""

FLAG = """
def search(node, depth, alpha, beta, maximizingPlayer, heuristic):
    state = node.value.state
    if state.outcome() is not None:
        return None, state.outcome()
    if depth == 0:
        return None, heuristic(node.value.state)
    choice = None
    if maximizingPlayer:
        best = -inf
        for child in node.children():
            _, value = search(child, depth - 1, alpha, beta, False, heuristic)
            if value > best:
                best, choice = value, child.value.move
            alpha = max(alpha, best)
            if beta <= alpha:
                break
    else:
        best = inf
        for child in node.children():
            _, value = search(child, depth - 1, alpha, beta, True, heuristic)
            if value < best:
                best, choice = value, child.value.move
            beta = min(beta, best)
            if alpha >= beta:
                break
    return choice, best
"""

ACTION = """
def search(board):
    def value(board, low, high):
        if board.outcome() is not None:
            return board.outcome()
        for action in board.moves():
            found = value(copy.deepcopy(board).play(action), low, high)
            low, high = (max(low, found), high) if board.turn is MAX else (low, min(high, found))
            if low >= high:
                break
        return low if board.turn is MAX else high

    best, choice = -inf, None
    for action in board.moves():
        found = value(board.play(action), best, inf)
        if found > best:
            best, choice = found, action
    return choice
"""

RULES_APART = """
def search(state, game, d=4, cutoff_test=None, eval_fn=None):
    me = game.to_move(state)
    stop = cutoff_test or (lambda state, depth: depth > d or game.terminal_test(state))
    guess = eval_fn or (lambda state: game.utility(state, me))

    def value(state, alpha, beta, depth):
        if stop(state, depth):
            return guess(state)
        mine = game.to_move(state) == me
        seen = []
        for action in game.actions(state):
            seen.append(value(game.result(state, action), alpha, beta, depth + 1))
            alpha, beta = (max(alpha, *seen), beta) if mine else (alpha, min(beta, *seen))
            if alpha >= beta:
                break
        return max(seen) if mine else min(seen)

    scores = {}
    for action in game.actions(state):
        floor = max(scores.values(), default=-inf)
        scores[action] = value(game.result(state, action), floor, inf, 1)
    return max(scores, key=scores.get)
"""

PATH_AND_COUNT = """
def search(state, alpha=-inf, beta=inf, heuristic_fn=None, depth_limit=inf, maximize=True):
    if state.is_game_over():
        return [state], state.get_endgame_score(maximize), 1
    if depth_limit == 0:
        return [state], heuristic_fn(state.get_snapshot(), maximize), 1
    way, count = [], 0
    for after in state.generate_next_states():
        path, score, n = search(after, alpha, beta, heuristic_fn, depth_limit - 1, not maximize)
        count += n
        if maximize and score > alpha:
            alpha, way = score, path
        if not maximize and score < beta:
            beta, way = score, path
        if alpha >= beta:
            break
    return [state, *way], alpha if maximize else beta, count
"""

AGENT = """
class search:
    def getAction(self, gameState):
        return self.visit(gameState, 0, -inf, inf)[1]

    def visit(self, state, ply, alpha, beta):
        rounds, agent = divmod(ply, state.getNumAgents())
        if state.isWin() or state.isLose() or rounds == self.depth:
            return self.evaluationFunction(state), None
        sign = 1 if agent == 0 else -1
        best, choice = -sign * inf, None
        for action in state.getLegalActions(agent):
            value, _ = self.visit(state.generateSuccessor(agent, action), ply + 1, alpha, beta)
            if sign * value > sign * best:
                best, choice = value, action
            alpha, beta = (max(alpha, best), beta) if agent == 0 else (alpha, min(beta, best))
            if alpha > beta:
                break
        return best, choice
"""

IMPORTS = "import copy\nfrom math import inf\nfrom lazytree import *\n"


def edited(source, *changes):
    """The text of a file, with each (old, new) put in wherever it fits."""
    for old, new in changes:
        assert old in source, old
        source = source.replace(old, new)
    return IMPORTS + source


def written(source, *changes, name="search"):
    exec(edited(source, *changes), names := {})
    return names[name]
