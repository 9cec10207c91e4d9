"""gzip, and the limit on what any compressed input may expand to."""

import gzip
import zlib
from collections.abc import Iterator

from wilks.errors import WilksError, over_limit
from wilks.settings import MB, Settings
from wilks.tables.upload import CHUNK, Upload

_ALWAYS_ALLOWED = 50 * MB


def gunzip(upload: Upload, settings: Settings) -> Iterator[bytes]:
    compressed = upload.finish()
    expanded = 0
    compressed.seek(0)
    try:
        with gzip.GzipFile(fileobj=compressed, mode="rb") as file:
            while chunk := file.read(CHUNK):
                check_expansion(expanded := expanded + len(chunk), compressed.tell(), settings)
                yield chunk
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise WilksError(
            "malformed_table", "The gzip file is damaged or cut short. Compress it again."
        ) from None


def check_expansion(expanded: int, size: int, settings: Settings) -> None:
    """The ratio refuses a small file that expands without end long before the absolute limit would."""
    if expanded > settings.max_expanded_bytes:
        what, remedy = "The expanded size in bytes", "Send the table in parts."
        raise over_limit(what, "max_expanded_bytes", settings.max_expanded_bytes, remedy, "too_large")
    if expanded > max(size * settings.max_expansion, _ALWAYS_ALLOWED):
        what, remedy = "The ratio of expanded to compressed size", "Send the table as plain CSV."
        raise over_limit(what, "max_expansion", settings.max_expansion, remedy, "too_large")
