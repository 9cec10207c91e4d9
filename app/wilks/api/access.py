"""Who may call: the holder of a key, or without keys only programs and pages on this machine."""

import hashlib
import hmac
from collections.abc import Mapping
from functools import lru_cache
from urllib.parse import urlsplit

from starlette.types import Scope

from wilks.errors import WilksError
from wilks.loopback import is_loopback
from wilks.services.service import LOCAL_OWNER
from wilks.settings import Settings

_PROBES = frozenset({"/health", "/ready", "/v2/health/live", "/v2/health/ready"})
_PAGES = frozenset({"/", "/docs", "/openapi.json"})
_ASSETS = ("/static/", "/static-offline-docs/")


@lru_cache(maxsize=256)
def _host_name(header: bytes) -> str:
    try:
        return urlsplit("//" + header.decode("latin-1")).hostname or ""
    except ValueError:
        return ""


def entries(setting: str) -> list[str]:
    return [entry.strip() for entry in setting.split(",") if entry.strip()]


class Access:
    def __init__(self, settings: Settings) -> None:
        self._keys: list[tuple[bytes, str]] = []
        for entry in entries(settings.api_keys.get_secret_value() if settings.api_keys else ""):
            owner, _, key = (part.strip() for part in entry.partition(":"))
            if not (owner and key) or any(_digest(key.encode()) == known for known, _ in self._keys):
                detail = "WILKS_API_KEYS must be like owner:key,owner:key, with no key twice."
                raise WilksError("invalid_setting", detail)
            self._keys.append((_digest(key.encode()), owner))
        self._open = settings.open
        self._hosts = {host.lower() for host in entries(settings.allowed_hosts)}
        self._origins = set(entries(settings.cors_origins))

    @property
    def has_keys(self) -> bool:
        return bool(self._keys)

    def owner(self, scope: Scope, headers: Mapping[bytes, bytes]) -> str | None:
        """The caller, or None on a route that is open to all. Raises the refusal otherwise."""
        path = scope["path"]
        if path in _PROBES:
            return None
        if not self._keys:
            self._check_local(scope, headers)
            return LOCAL_OWNER
        if path in _PAGES or path.startswith(_ASSETS):
            return None
        scheme, _, key = headers.get(b"authorization", b"").partition(b" ")
        sent = _digest(key.strip())
        owners = [owner for known, owner in self._keys if hmac.compare_digest(known, sent)]
        if scheme.lower() != b"bearer" or not owners:
            raise WilksError(
                "unauthorized", "This needs a valid key. Send the header Authorization: Bearer KEY."
            )
        return owners[0]

    def _check_local(self, scope: Scope, headers: Mapping[bytes, bytes]) -> None:
        host = headers.get(b"host", b"localhost")
        if not self._open:
            name, client = _host_name(host), scope.get("client")
            if (client and not is_loopback(client[0])) or not (is_loopback(name) or name in self._hosts):
                raise WilksError(
                    "forbidden",
                    "Without keys, the service answers only on localhost. Call it by that name, or set "
                    "WILKS_API_KEYS or WILKS_ALLOWED_HOSTS.",
                )
        origin = headers.get(b"origin")
        if origin is None or origin.partition(b"://")[2] == host:
            return
        if self._origins.isdisjoint({"*", origin.decode("latin-1")}):
            raise WilksError(
                "forbidden", "Pages from that origin may not call. Add it to WILKS_CORS_ORIGINS."
            )


def _digest(key: bytes) -> bytes:
    """Of one length, so that comparing gives away nothing of a key's."""
    return hashlib.sha256(key).digest()
