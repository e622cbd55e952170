"""The library's messages name an argument in backquotes, where the command line has an option."""

import re

ARGUMENT = re.compile(
    r"`(after|bounds|by_ply|chance|delays|depth|evaluators?|ladder|like|limit|openings|pipelines|"
    r"plies|positions?|pruning|records|seed|theory|timeout|trials)`"
)
IRREGULAR = {
    "by_ply": "by-ply",
    "evaluators": "evaluator",
    "pipelines": "pipeline",
    "positions": "position",
    "pruning": "no-pruning",
}


def with_options(message: str) -> str:
    """The message in the command line's terms.

    >>> with_options("give a larger `timeout`")
    'give a larger --timeout'
    """
    return ARGUMENT.sub(lambda name: f"--{IRREGULAR.get(name[1], name[1])}", message)
