"""A copy of any pipeline, which learns without teaching the original.

`deepcopy` cannot reach what a lambda or a `def` holds, so the rest is done as each step is met.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from functools import partial
from operator import is_
from typing import Any
from weakref import finalize

from attrs import evolve

from lazytree.orders import Hint
from lazytree.parts import Part
from lazytree.search.drivers import Driver
from lazytree.steps import Pipeline, run
from lazytree.validation import fields_of
from lazytree.watching import Observer, Run, watching

Fields = dict[str, object]


class Copy(Observer):
    """Call it as the `pipeline`, or run its `pipeline` inside `in_use()`."""

    def __init__(self, pipeline: Pipeline) -> None:
        self._copies: dict[int, Any] = {}  # by the ids of their originals
        self.pipeline = deepcopy(pipeline, self._copies)
        self._learned: dict[int, Fields] = {}
        self._lent: dict[int, tuple[object, Fields]] = {}

    def __call__(self, state: Any) -> Any:
        with self.in_use():
            return run(state, self.pipeline)

    @contextmanager
    def in_use(self) -> Iterator[None]:
        try:
            with watching(self):
                yield
        finally:
            while self._lent:
                key, (learner, original) = self._lent.popitem()
                self._learned[key] = _exchanged(learner, original)

    def on_step(self, step: Part, subject: Any, run: Run) -> Any:
        return run(self._own(step), subject)

    def _own(self, setting: Any) -> Any:
        """A setting as this copy has it. What the copied steps share with a lambda stays shared."""
        if id(setting) in self._copies:
            return self._copies[id(setting)]
        if isinstance(setting, Hint | Driver):
            self._borrow(setting)
        elif isinstance(setting, Part):
            args, kwargs = self._own(setting.args), self._own(setting.kwargs)
            if args is not setting.args or kwargs is not setting.kwargs:
                return evolve(setting, args=args, kwargs=kwargs)
        elif isinstance(setting, partial):
            args, named = self._own(setting.args), self._own(given := (*setting.keywords.items(),))
            if args is not setting.args or named is not given:
                return type(setting)(setting.func, *args, **dict(named))
        elif type(setting) in (list, tuple):
            items = [self._own(each) for each in setting]
            return setting if all(map(is_, items, setting)) else type(setting)(items)
        return setting

    def _borrow(self, learner: object) -> None:
        """Give it this copy's memory for a while. A lambda that holds it then sees the same."""
        if (key := id(learner)) in self._lent:
            return
        if key not in self._learned:
            self._learned[key] = deepcopy(fields_of(learner))
            finalize(learner, self._learned.pop, key, None)
        self._lent[key] = learner, _exchanged(learner, self._learned[key])


def _exchanged(thing: object, fields: Fields) -> Fields:
    """Give `thing` these fields in place of its own, and return those."""
    for name in (own := fields_of(thing)).keys() - fields.keys():
        object.__delattr__(thing, name)
    for name, value in fields.items():
        object.__setattr__(thing, name, value)
    return own
