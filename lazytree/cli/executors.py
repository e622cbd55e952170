"""`--jobs` and `--scheduler`: where the work runs."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from contextlib import ExitStack, contextmanager
from types import ModuleType

import click
from toolz import compose

from lazytree.catalogue.loading import prints_diverted, users_files
from lazytree.cli.options import Command
from lazytree.cli.output import warn
from lazytree.errors import LazytreeError, require_extra
from lazytree.parallel import Processes

SECONDS_TO_CONNECT = 10

executor_options: Callable[[Command], Command] = compose(
    click.option("--jobs", type=click.IntRange(1, 256), metavar="N", help="Use N processes."),
    click.option(
        "--scheduler", metavar="ADDRESS", help="Use this Dask cluster. Needs the dask extra."
    ),
)


@contextmanager
def executor_for(jobs: int | None, scheduler: str | None) -> Iterator[Executor | None]:
    with prints_diverted(), workers(jobs, scheduler) as executor:
        yield executor


@contextmanager
def workers(jobs: int | None, scheduler: str | None) -> Iterator[Executor | None]:
    if jobs and scheduler:
        raise click.UsageError("--jobs and --scheduler both say where to work; choose one")
    if scheduler:
        importable = [file for file in users_files() if file.__name__.isidentifier()]
        with _cluster(scheduler) as executor, _sent_along(importable):  # the others always are
            yield executor
    elif jobs and jobs > 1:
        with Processes(jobs) as executor:
            yield executor
    else:
        yield None


@contextmanager
def _cluster(address: str) -> Iterator[Executor]:
    require_extra("--scheduler", "dask", "distributed")
    from distributed import Client

    try:
        client = Client(address, timeout=SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise LazytreeError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        if not client.nthreads():
            warn(f"waiting for {address} to get a worker")
        yield client.get_executor(pure=False)


@contextmanager
def _sent_along(files: Iterable[ModuleType]) -> Iterator[None]:
    """Let tasks carry the code of files that their workers could not import."""
    import cloudpickle

    with ExitStack() as undoing:
        for file in files:
            cloudpickle.register_pickle_by_value(file)
            undoing.callback(cloudpickle.unregister_pickle_by_value, file)
        yield
