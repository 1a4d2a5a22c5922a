"""Send joblib's work to a Dask cluster, where one is named."""

from collections.abc import Iterator
from contextlib import contextmanager

from joblib import parallel_config

from genizah_mart.errors import GenizahError
from genizah_mart.support.progress import log

CONNECT_SECONDS = 10


@contextmanager
def workers(cluster: str | None) -> Iterator[None]:
    """Within the block, searches, trials and ranking run on the scheduler at `cluster`."""
    if cluster is None:
        yield
        return
    try:
        from distributed import Client
    except ImportError as error:
        raise GenizahError(
            "The cluster setting needs Dask. In the checkout, run: pip install '.[cluster]'"
        ) from error
    try:
        client = Client(cluster, timeout=CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise GenizahError(
            f"No Dask scheduler answers at {cluster} ({error}). Start one, or drop the setting."
        ) from error
    with client:
        if not client.nthreads():
            raise GenizahError(f"The scheduler at {cluster} has no workers. Start some.")
        log.info("Using %d workers at %s", len(client.nthreads()), cluster)
        with parallel_config(backend="dask", client=client, n_jobs=-1):
            yield
