"""A client of the service."""

from wilks.client.connection import ServiceError
from wilks.client.routes import Client

__all__ = ["Client", "ServiceError"]
