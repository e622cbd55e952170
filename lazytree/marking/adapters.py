"""Searches that are written for another course's starter code, made into searches of our states."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

from attrs import frozen

from lazytree.game import MAX, State
from lazytree.search.scoring import Evaluator


def berkeley(agent_class: Callable[[], Any]) -> Callable[..., Any]:
    """CS188's agent, whose `getAction` takes a Pacman state, and whose `depth` is in rounds."""

    def search(state: State, depth: int, evaluate: Evaluator) -> Any:
        agent = agent_class()
        agent.depth = (depth + 1) // 2
        agent.evaluationFunction = lambda pacman: _value(pacman.state, evaluate)
        # No round ends at an odd depth, so there the game itself is made to end.
        root = _Pacman(state, plies_left=depth if depth % 2 else -1)
        action = agent.getAction(root)
        return root.actions.get(action, action)

    return search


@frozen
class _Pacman:
    """MIN is two ghosts, of which the first can only stop, so a search must go round them all."""

    state: State
    plies_left: int
    agent: int = 0

    @property
    def actions(self) -> dict[str, Any]:
        if self.isWin() or self.isLose():
            return {}
        return {"Stop": None} if self.agent == 1 else {f"move {m}": m for m in self.state.moves()}

    def getNumAgents(self) -> int:
        return 3

    def getLegalActions(self, agentIndex: int = 0) -> list[str]:
        return list(self.actions)

    def generateSuccessor(self, agentIndex: int, action: str) -> "_Pacman":
        if agentIndex != self.agent:
            raise ValueError(f"agent {self.agent} is to move, and not agent {agentIndex}")
        if self.agent == 1:
            return _Pacman(self.state, self.plies_left, agent=2)
        after = self.state.play(self.actions[action])
        return _Pacman(after, self.plies_left - 1, (self.agent + 1) % 3)

    def isWin(self) -> bool:
        return not self.isLose() and (self.plies_left == 0 or self.state.outcome() is not None)

    def isLose(self) -> bool:
        return (self.state.outcome() or 0) < 0


def mit(function: Callable[..., Any]) -> Callable[..., Any]:
    """6.034's function, which gives a path of states, a score and a count."""

    def search(state: State, depth: int, evaluate: Evaluator) -> Any:
        def heuristic(snapshot: _Lab, maximize: bool = True) -> float:
            return snapshot.signed(evaluate(snapshot.state), maximize)

        root, is_max = _Lab(lambda: state), state.turn is MAX
        path, score, _ = function(root, heuristic_fn=heuristic, depth_limit=depth, maximize=is_max)
        return score, [each.state for each in path]

    return search


class _Lab:
    """The course lists all the next states, so each is built only when it is first used."""

    def __init__(self, build: Callable[[], State]) -> None:
        self._build = build

    @cached_property
    def state(self) -> State:
        return self._build()

    def signed(self, value: float, is_max_to_move: bool) -> float:
        """The course works out MAX's side from the flag, so a wrong flag turns the sign."""
        return value if is_max_to_move == (self.state.turn is MAX) else -value

    def generate_next_states(self) -> list["_Lab"]:
        return [_Lab(partial(self.state.play, move)) for move in self.state.moves()]

    def is_game_over(self) -> bool:
        return self.state.outcome() is not None

    def get_endgame_score(self, is_current_player_maximizer: bool = True) -> float:
        return self.signed(self.state.outcome() or 0, is_current_player_maximizer)

    def get_snapshot(self) -> "_Lab":
        return self

    snapshot = property(get_snapshot)


def _value(state: State, evaluate: Evaluator) -> float:
    return evaluate(state) if (outcome := state.outcome()) is None else outcome


ADAPTERS: dict[str, Callable[[Any], Any]] = {"berkeley": berkeley, "mit": mit}
