"""`toolz.pipe` itself, with types that let mypy follow a value through twelve steps."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar, overload

__all__ = ["pipe"]

if TYPE_CHECKING:
    A = TypeVar("A")
    B = TypeVar("B")
    C = TypeVar("C")
    D = TypeVar("D")
    E = TypeVar("E")
    F = TypeVar("F")
    G = TypeVar("G")
    H = TypeVar("H")
    J = TypeVar("J")
    K = TypeVar("K")
    P = TypeVar("P")
    Q = TypeVar("Q")
    R = TypeVar("R")
    To = Callable[[A], B]

    # No catch-all: it would accept every wrong pipeline.
    # fmt: off
    @overload
    def pipe(data: A, b: To[A, B], /) -> B: ...
    @overload
    def pipe(data: A, b: To[A, B], c: To[B, C], /) -> C: ...
    @overload
    def pipe(data: A, b: To[A, B], c: To[B, C], d: To[C, D], /) -> D: ...
    @overload
    def pipe(data: A, b: To[A, B], c: To[B, C], d: To[C, D], e: To[D, E], /) -> E: ...
    @overload
    def pipe(data: A, b: To[A, B], c: To[B, C], d: To[C, D], e: To[D, E], f: To[E, F], /) -> F: ...
    @overload
    def pipe(data: A, b: To[A, B], c: To[B, C], d: To[C, D], e: To[D, E], f: To[E, F], g: To[F, G],
             /) -> G: ...
    @overload
    def pipe(data: A, b: To[A, B], c: To[B, C], d: To[C, D], e: To[D, E], f: To[E, F], g: To[F, G],
             h: To[G, H], /) -> H: ...
    @overload
    def pipe(data: A, b: To[A, B], c: To[B, C], d: To[C, D], e: To[D, E], f: To[E, F], g: To[F, G],
             h: To[G, H], j: To[H, J], /) -> J: ...
    @overload
    def pipe(data: A, b: To[A, B], c: To[B, C], d: To[C, D], e: To[D, E], f: To[E, F], g: To[F, G],
             h: To[G, H], j: To[H, J], k: To[J, K], /) -> K: ...
    @overload
    def pipe(data: A, b: To[A, B], c: To[B, C], d: To[C, D], e: To[D, E], f: To[E, F], g: To[F, G],
             h: To[G, H], j: To[H, J], k: To[J, K], p: To[K, P], /) -> P: ...
    @overload
    def pipe(data: A, b: To[A, B], c: To[B, C], d: To[C, D], e: To[D, E], f: To[E, F], g: To[F, G],
             h: To[G, H], j: To[H, J], k: To[J, K], p: To[K, P], q: To[P, Q], /) -> Q: ...
    @overload
    def pipe(data: A, b: To[A, B], c: To[B, C], d: To[C, D], e: To[D, E], f: To[E, F], g: To[F, G],
             h: To[G, H], j: To[H, J], k: To[J, K], p: To[K, P], q: To[P, Q], r: To[Q, R],
             /) -> R: ...
    def pipe(data: Any, /, *steps: Any) -> Any: ...
    # fmt: on
else:
    from toolz import pipe
