"""Settings, read from `WILKS_*` environment variables. docs/deployment.md explains each."""

from pathlib import Path
from typing import Annotated

from platformdirs import user_data_path
from pydantic import Field, PositiveFloat, PositiveInt, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from wilks.errors import WilksError

MB = 1_000_000


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="WILKS_", env_ignore_empty=True, frozen=True, hide_input_in_errors=True
    )

    data_dir: Path = Field(default_factory=lambda: user_data_path("wilks", appauthor=False))
    database_url: Annotated[str | None, Field(repr=False)] = None
    cache_bytes: PositiveInt = 256 * MB

    api_keys: SecretStr | None = None
    open: bool = False
    cors_origins: str = ""
    allowed_hosts: str = ""
    access_log: bool = True

    block_bytes: PositiveInt = 4 * MB
    threads: PositiveInt = 2

    max_body_bytes: PositiveInt = 10_000 * MB
    max_json_bytes: PositiveInt = 100 * MB
    max_json_rows: PositiveInt = 3_000_000
    max_workbook_bytes: PositiveInt = 100 * MB
    max_expanded_bytes: PositiveInt = 10_000 * MB
    max_expansion: PositiveInt = 500
    max_line_bytes: PositiveInt = 4 * MB
    max_columns: PositiveInt = 5_000
    max_groups: PositiveInt = 1_000
    max_levels: PositiveInt = 1_000
    max_moments_bytes: PositiveInt = 1_000 * MB
    max_json_depth: PositiveInt = 32
    max_fits: PositiveInt = 4
    max_jobs: PositiveInt = 16
    max_idle_seconds: Annotated[PositiveFloat, Field(allow_inf_nan=False)] = 60

    @property
    def database(self) -> str:
        """The SQLAlchemy URL in force."""
        return self.database_url or f"sqlite:///{self.data_dir / 'wilks.db'}"


def read_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        faults = (f"WILKS_{str(fault['loc'][0]).upper()}: {fault['msg']}." for fault in error.errors())
        raise WilksError("invalid_setting", " ".join(faults)) from None
