"""Discriminant analysis as a REST service."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from wilks.client import Client, ServiceError

__all__ = ["Client", "ServiceError"]


def __getattr__(name: str) -> object:
    """Imports the client on first use, so that the command line starts without it."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from wilks import client

    return getattr(client, name)
