"""Evaluators that weigh features, and the files of their weights. A network needs "learn"."""

from typing import TYPE_CHECKING

from lazytree.evaluators.linear import Entries, Linear, Terms
from lazytree.platforms import on_demand

if TYPE_CHECKING:
    from lazytree.evaluators.network import Network, batched
else:
    __getattr__ = on_demand(__name__, {"Network": "network", "batched": "network"}, "a network")

__all__ = ["Linear", "Terms", "Entries", "Network", "batched"]  # noqa: RUF022
