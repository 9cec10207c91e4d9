"""Running the parts of a table on a Dask cluster. Nothing in the service imports this."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, Self, TypeVar

from wilks.errors import WilksError
from wilks.settings import Settings

T = TypeVar("T")

_PATIENCE_SECONDS = 60
_PARTS_PER_THREAD = 2


class Cluster:
    """A `Runner` on the scheduler at `address`. It gives up after `patience` seconds without a worker."""

    def __init__(self, address: str, patience: float = _PATIENCE_SECONDS) -> None:
        try:
            import distributed
        except ImportError:
            raise WilksError(
                "invalid_setting", "A scheduler needs the extra wilks[dask]. Install it."
            ) from None
        self._dask: Any = distributed
        self._address, self._patience = address, patience
        try:
            self._client = self._dask.Client(address, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise self._failure("cannot be reached", "Check its address, such as tcp://host:8786") from error

    def __call__(
        self, job: Callable[[Path, Settings], T], paths: Sequence[Path], settings: Settings
    ) -> Iterator[T]:
        """Only a few parts run ahead of the one awaited, so results never pile up.

        A part's job has no effect but its result, so Dask may repeat it when a worker dies.
        """
        # Workers need the limits but not the secrets, and Dask has threads of its own.
        settings = settings.model_copy(update={"database_url": None, "api_keys": None, "threads": 1})
        pending: deque[tuple[Path, Any]] = deque()
        try:
            for path in paths:
                pending.append((path, self._client.submit(job, path.absolute(), settings, pure=False)))
                while len(pending) > _PARTS_PER_THREAD * max(self._threads(), 1):
                    yield self._result(*pending.popleft())
            while pending:
                yield self._result(*pending.popleft())
        except WilksError:
            raise
        except Exception as error:
            cause = f"{type(error).__name__}: {error}".partition("\n")[0].rstrip(".")
            remedy = "Check that it runs, and that its workers have this version of wilks"
            raise self._failure(f"failed ({cause})", remedy) from error
        finally:
            for _, future in pending:
                future.release()

    def _threads(self) -> int:
        return sum(self._client.nthreads().values())

    def _result(self, path: Path, future: Any) -> Any:
        idle = False
        while True:
            try:
                return future.result(self._patience / 2)
            except self._dask.KilledWorker:
                remedy = "Give the workers more memory, or cut the part up"
                raise self._failure(f"lost every worker that read {path}", remedy) from None
            except TimeoutError:
                if future.status == "error":
                    raise
                was_idle, idle = idle, not self._threads()
                if was_idle and idle:
                    raise self._failure("has no workers", "Start some, with dask worker") from None

    def _failure(self, what: str, remedy: str) -> WilksError:
        return WilksError("cluster_unavailable", f"The Dask scheduler at {self._address} {what}. {remedy}.")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()
