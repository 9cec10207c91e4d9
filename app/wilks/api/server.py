"""Starting the service."""

import logging
import logging.config
import os
import secrets
import socket
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

import uvicorn

from wilks.api import logs
from wilks.api.access import Access
from wilks.api.metrics import SHARED_FOLDER, shared_folder
from wilks.errors import WilksError
from wilks.loopback import is_loopback
from wilks.registry.database import Database, in_memory
from wilks.services.service import LOCAL_OWNER
from wilks.settings import read_settings

_KEEP_ALIVE_SECONDS = 75
"""Longer than clients and load balancers keep a connection, so that none is closed just as they reuse it."""
_HUNG_SECONDS = 120
"""A worker is replaced after this long without an answer. Parsing a large document allows none."""

log = logging.getLogger("wilks")


def serve(host: str, port: int, workers: int) -> None:
    """Runs until a signal. Workers read their settings from the environment, so changes go there."""
    settings = read_settings()
    Database(settings.database).close()  # A bad address fails here, in one line, and not in each worker.
    if workers > 1 and in_memory(settings.database):
        detail = (
            "Several workers cannot share a database in memory. Use one worker, or set WILKS_DATABASE_URL "
            "to a file."
        )
        raise WilksError("invalid_setting", detail)
    _check_address(host, port)
    logging.config.dictConfig(logs.CONFIGURATION)
    if not (Access(settings).has_keys or settings.open or is_loopback(host)):
        path = settings.data_dir / "api-key"
        os.environ["WILKS_API_KEYS"] = f"{LOCAL_OWNER}:{_kept_key(path)}"
        log.warning("The service is open to a network, so requests need a key. To see it, run: cat %s", path)
    with ExitStack() as stack:
        if workers > 1:
            os.environ[SHARED_FOLDER] = stack.enter_context(shared_folder())
        uvicorn.run(
            "wilks.api.app:create_app",
            factory=True,
            host=host,
            port=port,
            workers=workers,
            log_config=logs.CONFIGURATION,
            access_log=False,
            server_header=False,
            proxy_headers=False,
            ws="none",
            timeout_keep_alive=_KEEP_ALIVE_SECONDS,
            timeout_worker_healthcheck=_HUNG_SECONDS,
        )


def _check_address(host: str, port: int) -> None:
    """uvicorn would tell of a port in use only among the lines of its log."""
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0]
        detail = f"Cannot listen on {host}, port {port}: {cause}. Choose another with --port or --host."
        raise WilksError("invalid_setting", detail) from None


def _kept_key(path: Path) -> str:
    """The key in this private file, made on first use. A link puts it there whole, or not at all."""
    try:
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        if not path.exists():
            with NamedTemporaryFile("w", dir=path.parent) as draft, suppress(FileExistsError):
                print(secrets.token_urlsafe(32), file=draft, flush=True)
                os.link(draft.name, path)
        if key := path.read_text().strip():
            return key
        cause = "It is empty"
    except OSError as error:
        cause = str(error.strerror)
    detail = f"The key file {path} cannot be used. {cause}. Mend or remove it, or set WILKS_API_KEYS."
    raise WilksError("invalid_setting", detail)
