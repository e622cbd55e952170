"""The rubric of exercise 4a."""

from lazytree.course.rubrics.probes import expect, expect_work, logged_stream, take


def test_values(iterates, sfilter):
    """The streams have the right items, as often as they are read.

    >>> powers = iterates(lambda n: 2 * n, 1)
    >>> take(5, powers)
    [1, 2, 4, 8, 16]
    >>> large = sfilter(lambda n: n > 5, powers)
    >>> take(3, large)
    [8, 16, 32]
    >>> take(3, large)
    [8, 16, 32]
    >>> sfilter(lambda n: n > 5, None)
    None
    """
    odd = sfilter(lambda n: n % 2 == 1, logged_stream(range(5), []))
    expect(take(9, odd), [1, 3], "Keeping the odd items of the stream 0, 1, 2, 3, 4")


def test_laziness(iterates, sfilter):
    """No item is worked out before it is asked for."""
    calls, read = [], []
    take(3, iterates(lambda n: calls.append(n) or n + 1, 0))
    expect_work(len(calls), 2, "take(3, iterates(function, 0))", "call")
    take(2, sfilter(lambda n: n % 2 == 1, logged_stream(range(100), read)))
    expect_work(len(read), 4, "Taking two odd items of the stream 0, 1, 2, …", "item")
