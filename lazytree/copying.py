"""Copying a pipeline, so that the copy's hints and tables do not change the original's.

`deepcopy` cannot reach what a lambda or a `def` holds, so the rest is done as each step is met.
"""

from copy import deepcopy
from functools import partial
from operator import is_
from typing import Any
from weakref import WeakValueDictionary

from attrs import evolve

from lazytree.parts import Part
from lazytree.steps import Pipeline, run
from lazytree.watching import Observer, Run, Stateful, watching


class Copy(Observer):
    """A pipeline with its own hints and drivers. Call it, or run `pipeline` under `watching`."""

    def __init__(self, pipeline: Pipeline) -> None:
        self._copies: dict[int, Any] = {}  # by the ids of their originals
        self._learners: WeakValueDictionary[int, Stateful] = WeakValueDictionary()  # its own
        with watching(self):
            self.pipeline = deepcopy(pipeline, self._copies)

    def __call__(self, state: object) -> Any:
        with watching(self):
            return run(state, self.pipeline)

    def on_learner(self, learner: Stateful) -> None:
        self._learners[id(learner)] = learner

    def on_step(self, step: Part, subject: object, run: Run) -> object:
        self._own(step)  # first, since a learner may hold a setting that comes before it
        return run(self._own(step), subject)

    def _own(self, setting: Any) -> Any:
        """This copy's version of a setting. What the steps shared, their copies share too."""
        if id(setting) in self._copies:
            return self._copies[id(setting)]
        if isinstance(setting, Stateful) and id(setting) not in self._learners:
            return deepcopy(setting, self._copies)
        if isinstance(setting, Part):
            args, kwargs = self._own(setting.args), self._own(setting.kwargs)
            if args is not setting.args or kwargs is not setting.kwargs:
                return evolve(setting, args=args, kwargs=kwargs)
        elif isinstance(setting, partial):
            args, named = self._own(setting.args), self._own(given := (*setting.keywords.items(),))
            if args is not setting.args or named is not given:
                return partial(setting.func, *args, **dict(named))
        elif type(setting) in (list, tuple):
            items = [self._own(each) for each in setting]
            return setting if all(map(is_, items, setting)) else type(setting)(items)
        return setting
