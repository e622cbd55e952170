"""The training runs of the numerical learners: each fits an evaluator and then tests it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import takewhile
from random import Random
from typing import TypeVar

from attrs import Factory, asdict, evolve, frozen
from attrs.filters import exclude
from more_itertools import chunked, flatten, iterate

from lazytree.arena.players import Locker, Player, Seat
from lazytree.arena.playing import advance
from lazytree.arena.tournaments import match
from lazytree.copying import Copy
from lazytree.evaluators.linear import Features, Linear
from lazytree.evaluators.network import Network
from lazytree.game import CHANCE, State
from lazytree.learn.datasets import Example, LabelledGame, ScoredGame, agreement, hold_out
from lazytree.learn.regression import Trained, least_squares, move_choice, prediction_errors
from lazytree.learn.runs import Notes, TrainingRun, fingerprint
from lazytree.learn.self_play import SelfPlay
from lazytree.learn.temporal import from_data, new_learner, to_data
from lazytree.parts import described
from lazytree.records.record import GameRecord
from lazytree.search.scoring import Evaluator, zero
from lazytree.states.naming import game_name
from lazytree.states.notation import Moves
from lazytree.states.samples import Function
from lazytree.storage.formats import checksum

GAMES_PER_PIECE, TD_GAMES, MIN_TEST_GAMES, TRIAL_GAMES = 500, 2000, 20, 400

T = TypeVar("T")


@frozen
class Settings:
    """The options of `lazytree train`. `self_play` counts the games that `own_games` plays."""

    features: Features
    own_games: SelfPlay[State]
    method: str
    self_play: int = Factory(lambda self: TD_GAMES if self.method == "td" else 0, takes_self=True)
    hold_out: float = 0.1
    seed: int = 0
    shrink: float | None = None
    unit: float | None = None
    rate: float | None = None
    hidden: list[int] | None = None
    passes: int | None = None


def train_on_results(run: TrainingRun, settings: Settings, games: Sequence[GameRecord]) -> Trained:
    """Fit the games' results. Then add any games that those weights play, and fit again."""
    notes = _begin(run, settings, games)
    learning, testing = hold_out(games, settings.hold_out, seed=settings.seed)
    pieces = _in_pieces(run, "games labelled", partial(_label, settings.own_games), learning)
    trained: Trained = Linear(settings.features, {}, offset=zero(run.start))
    if learning or not settings.self_play:
        trained = _fit(run, settings, "first weights", _examples(run, LabelledGame, pieces))
    if settings.self_play:
        play = partial(settings.own_games.labelled_games, trained)
        pieces += _in_pieces(run, "games of self-play", play, range(1, settings.self_play + 1))
        trained = _fit(run, settings, "last weights", _examples(run, LabelledGame, pieces))
    notes["games"] = len(learning)
    return evolve(trained, notes=notes | _test(run, settings, trained, testing if games else None))


def train_on_moves(run: TrainingRun, settings: Settings, games: Sequence[GameRecord]) -> Trained:
    """Fit the moves that were chosen in the games."""
    notes = _begin(run, settings, games)
    learning, testing = hold_out(games, settings.hold_out, seed=settings.seed)

    def fit() -> Linear:
        return move_choice(
            run.start,
            run.progress("games", learning),
            settings.features,
            shrink=settings.shrink,
            unit=settings.unit,
            progress=partial(run.progress, "steps of the fit"),
        )

    trained = _fit_once(run, settings, "weights", fit)
    held_out = run.progress("held-out games", testing)
    found = agreement(run.start, held_out, trained)._asdict() if testing else None
    notes |= {"games": len(learning), "held_out": len(testing), "agreement": found}
    return evolve(trained, notes=notes)


def train_by_td(
    run: TrainingRun, settings: Settings, games: Sequence[GameRecord], rival: Player | None
) -> Trained:
    """Learn by temporal differences. The `games` serve only as a test.

    A match against any `rival`, each time that the games have doubled, gives the learning curve.
    """
    notes = _begin(run, settings, games, rival=rival)
    own_games, total, checkpoints = settings.own_games, settings.self_play, run.checkpoints
    done, learner = 0, new_learner(settings.features, own_games, settings.hidden, settings.rate)
    if "latest" in checkpoints:
        done, *data = checkpoints.load("latest")
        learner = learner.resumed(data)
    doublings = takewhile(lambda n: n < total, iterate(lambda n: 2 * n, GAMES_PER_PIECE))
    trials = [*doublings, total] if rival else []
    remaining = run.progress("games of self-play", range(done + 1, total + 1))
    for numbers in chunked(remaining, learner.games_per_step):
        learner, done = learner.after(own_games, numbers, run.executor), numbers[-1]
        if rival and done in trials:
            score = _trial_score(run, own_games.player(learner.evaluate), rival, settings.seed)
            checkpoints.save(f"trial {done}", {"games": done, "score": score})
        if done % GAMES_PER_PIECE == 0:
            checkpoints.save("latest", [done, *learner.data()])
    trained = _rounded(learner.evaluate)
    notes |= {"games": 0} | _test(run, settings, trained, games or None)
    if trials:
        notes["curve"] = [checkpoints.load(f"trial {done}") for done in trials]
    return evolve(trained, notes=notes)


def _trial_score(run: TrainingRun, player: Player, rival: Player, seed: int) -> float:
    tally = match(run.start, player, rival, games=TRIAL_GAMES, seed=seed, executor=run.executor)
    return tally.score


def train_on_table(run: TrainingRun, settings: Settings, table: Sequence[ScoredGame]) -> Trained:
    """Fit the scores in a table of moves."""
    notes = _begin(run, settings, (), source={"table": checksum(table)})
    return _fit_scores(run, settings, notes, list, table)


def train_from_teacher(
    run: TrainingRun, settings: Settings, games: Sequence[GameRecord], teacher: Evaluator[State]
) -> Trained:
    """Fit the scores that the teacher gives to the moves of the games, and of its own games."""
    notes = _begin(run, settings, games, source={"teacher": described(teacher)}, teacher=teacher)
    score = partial(_teachers_scores, settings.own_games, teacher)
    return _fit_scores(run, settings, notes, score, [*games, *range(1, settings.self_play + 1)])


def _teachers_scores(
    own_games: SelfPlay[State], teacher: Evaluator[State], games: Sequence[object]
) -> list[ScoredGame]:
    """Score some games. A number stands for that game of the teacher against itself."""
    records = [each for each in games if isinstance(each, GameRecord)]
    played = own_games.labelled_games(teacher, [each for each in games if isinstance(each, int)])
    both: list[GameRecord | Moves] = [*records, *(each.moves for each in played)]
    return [ScoredGame.of(own_games.start, game, teacher) for game in both]


def _fit_scores(
    run: TrainingRun,
    settings: Settings,
    notes: Notes,
    score: Callable[[Sequence[T]], Iterable[object]],
    games: Sequence[T],
) -> Trained:
    learning, testing = hold_out(games, settings.hold_out, seed=settings.seed)
    pieces = _in_pieces(run, "games scored", score, learning)
    trained = _fit(run, settings, "weights", _examples(run, ScoredGame, pieces))
    pieces = _in_pieces(run, "held-out games scored", score, testing)
    own = sum(isinstance(each, int) for each in learning)
    notes |= {"games": len(learning) - own, "self_play": own, "held_out": len(testing)}
    return evolve(trained, notes=notes | _errors(trained, _examples(run, ScoredGame, pieces)))


# The steps that the methods share


def _begin(
    run: TrainingRun,
    settings: Settings,
    games: Sequence[GameRecord],
    *,
    source: Notes | None = None,
    rival: Player | None = None,
    teacher: Function | None = None,
) -> Notes:
    """Begin or resume the run, and give its settings as notes. `source` says who gave scores."""
    exact = settings.own_games.exact
    notes: Notes = {
        "game": game_name(run.start),
        "files": fingerprint(games),
        **asdict(settings, filter=exclude("features", "own_games")),
        **asdict(settings.own_games, filter=exclude("start", "exact")),
        "exact": exact and described(exact),
        "rival": rival and described(rival),
        **(source or {}),
    }
    run.begin(
        notes | {"features": described(settings.features)},
        features=settings.features,
        exact=exact,
        rival=partial(_move_of, rival) if rival else None,
        teacher=teacher,
    )
    return notes


def _move_of(player: Player, state: State) -> str | None:
    """A resumed run compares such moves, to tell whether the player's code has changed."""
    if state.turn is CHANCE:
        return None
    with Locker() as locker:
        seat = Seat(Random(0), locker=locker, rehearsal=True)
        return str(advance(state, Copy(player), seat).move)


def _in_pieces(
    run: TrainingRun, label: str, work: Callable[[Sequence[T]], object], games: Sequence[T]
) -> list[str]:
    """Do the work on some hundreds of games at a time, and give the names of the checkpoints."""
    pieces = {f"{label} {n}": each for n, each in enumerate(chunked(games, GAMES_PER_PIECE), 1)}
    run.in_pieces(label, work, pieces)
    return list(pieces)


def _label(own_games: SelfPlay[State], games: Sequence[GameRecord]) -> list[LabelledGame]:
    return [LabelledGame.of(own_games.start, game, own_games.exact) for game in games]


def _examples(
    run: TrainingRun, kind: type[LabelledGame | ScoredGame], pieces: list[str]
) -> Iterator[Example[State]]:
    for stored in flatten(map(run.checkpoints.load, run.progress("batches read", pieces))):
        yield from kind(*stored).examples(run.start)


def _fit(
    run: TrainingRun, settings: Settings, name: str, examples: Iterable[Example[State]]
) -> Trained:
    fit = partial(
        least_squares,
        examples,
        settings.features,
        hidden=settings.hidden or (),
        passes=settings.passes,
        seed=settings.seed,
        shrink=settings.shrink,
        unit=settings.unit,
        progress=partial(run.progress, f"{'passes' if settings.hidden else 'stages'} of the fit"),
    )
    return _fit_once(run, settings, name, fit)


def _fit_once(
    run: TrainingRun, settings: Settings, name: str, fit: Callable[[], Trained]
) -> Trained:
    """The evaluator in the checkpoint `name`, which `fit` makes if it is not there yet."""
    if name not in run.checkpoints:
        run.checkpoints.save(name, to_data(_rounded(fit())))
    return from_data(settings.features, run.checkpoints.load(name), zero(run.start))


def _rounded(trained: Trained) -> Trained:
    """Round a network's weights, since more digits would only double the size of its file."""
    if isinstance(trained, Network):
        return evolve(trained, weights=trained.weights.round(5))
    return trained


def _test(
    run: TrainingRun, settings: Settings, trained: Trained, games: Sequence[GameRecord] | None
) -> Notes:
    """The errors in the held-out games. With None, it plays new games and predicts their ends."""
    if games is None and settings.hold_out:
        count = max(round(settings.self_play * settings.hold_out), MIN_TEST_GAMES)
        play = partial(evolve(settings.own_games, explore=0, trace=1).labelled_games, trained)
        pieces = _in_pieces(run, "held-out games of self-play", play, range(-count, 0))
    else:
        count, label = len(games or ()), partial(_label, settings.own_games)
        pieces = _in_pieces(run, "held-out games labelled", label, games or ())
    return {"held_out": count} | _errors(trained, _examples(run, LabelledGame, pieces))


def _errors(trained: Trained, examples: Iterable[Example[State]]) -> Notes:
    by_stage = prediction_errors(examples, trained)
    return {"errors": [{"stage": stage, **error._asdict()} for stage, error in by_stage.items()]}
