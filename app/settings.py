"""Settings, read once from the environment or `.env`. `.env.example` explains each."""

import dataclasses
import os
from pathlib import Path
from typing import Annotated, Any, Literal

import platformdirs
from dotenv import dotenv_values
from pydantic import Field, PositiveInt, SecretStr, ValidationError, create_model, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from workbench.catalog.schema import ReadOptions
from workbench.errors import SettingsError
from workbench.limits import Limits
from workbench.privacy.policy import kinds_named


class _Environment(BaseSettings):
    model_config = SettingsConfigDict(
        env_file=".env", env_file_encoding="utf-8-sig", extra="ignore", env_ignore_empty=True
    )


class Settings(_Environment):
    """Each field is the lower-case name of its variable."""

    azure_openai_endpoint: str | None = None
    azure_openai_model: str | None = None
    azure_openai_api_key: SecretStr | None = None
    azure_openai_api_version: str | None = None
    openai_model: str | None = None
    openai_base_url: str | None = None
    openai_api_key: SecretStr | None = None
    dsstar_model_api: Literal["chat", "responses"] | None = None
    dsstar_reasoning_effort: str | None = None
    dsstar_light_model: str | None = None
    dsstar_embedded_model: str = "HuggingFaceTB/SmolLM3-3B"
    dsstar_context_tokens: Annotated[int, Field(ge=2048)] | None = None
    dsstar_threads: PositiveInt | None = None
    dsstar_input_price: Annotated[float, Field(ge=0)] | None = None
    dsstar_output_price: Annotated[float, Field(ge=0)] | None = None

    azure_document_intelligence_endpoint: str | None = None
    azure_document_intelligence_key: SecretStr | None = None
    dsstar_encodings: str = ",".join(ReadOptions().encodings)
    dsstar_show_values: bool = True

    dsstar_mask: str = "default"
    dsstar_hide_columns: str = ""
    dsstar_show_columns: str = ""
    dsstar_home: Path = Field(default_factory=lambda: platformdirs.user_data_path("dsstar"))
    dsstar_sandbox: Literal["on", "off", "azure"] = "on"
    azure_session_pool_endpoint: str | None = None
    dsstar_script_python: Path | None = None
    dsstar_judge_model: str | None = None

    dsstar_database_url: SecretStr | None = None
    dsstar_api_keys: SecretStr | None = None
    dsstar_allowed_origins: str = ""
    dsstar_data_folders: str = ""
    dsstar_databases: SecretStr | None = None
    dsstar_oidc_issuer: str | None = None
    dsstar_oidc_audience: str | None = None
    dsstar_oidc_client_id: str | None = None
    dsstar_oidc_client_secret: SecretStr | None = None
    dsstar_alert_targets: SecretStr | None = None
    dsstar_alert_secret: SecretStr | None = None
    dsstar_admins: str = ""
    dsstar_daily_tokens: PositiveInt | None = None
    dsstar_monthly_tokens: PositiveInt | None = None
    dsstar_daily_cost: Annotated[float, Field(gt=0, allow_inf_nan=False)] | None = None
    dsstar_monthly_cost: Annotated[float, Field(gt=0, allow_inf_nan=False)] | None = None
    dsstar_log_level: Literal["debug", "info", "warning", "error"] = "info"
    otel_exporter_otlp_endpoint: str | None = None
    otel_exporter_otlp_headers: SecretStr | None = None
    otel_service_name: str = "dsstar"

    dsstar_api_key: SecretStr | None = None  # what `ask --server` sends

    limits: Limits = Field(default=Limits(), validation_alias="_limits")
    _in_file: dict[str, str | None] = {}  # all of `.env`

    @field_validator("dsstar_mask")
    @classmethod
    def _names_kinds(cls, setting: str) -> str:
        kinds_named(setting)
        return setting

    @property
    def home(self) -> Path:
        return self.dsstar_home.expanduser().absolute()

    @property
    def cloud_variables(self) -> dict[str, str]:
        """Those with which Azure's and AWS's own tools sign in to a bucket."""
        every = {**self._in_file, **{name: value for name, value in os.environ.items() if value}}
        return {name: value for name, value in every.items() if value and name.startswith(("AZURE_STORAGE_", "AWS_"))}

    def read_options(self, **chosen: Any) -> ReadOptions:
        """How to read files, with the user's `encoding`, `date_order` and `decimal`."""
        return ReadOptions(encodings=tuple(self.dsstar_encodings.replace(",", " ").split()), **chosen)

    def cost(self, input_tokens: int, output_tokens: int) -> float | None:
        if self.dsstar_input_price is None and self.dsstar_output_price is None:
            return None
        return (input_tokens * (self.dsstar_input_price or 0) + output_tokens * (self.dsstar_output_price or 0)) / 1e6


def read_settings() -> Settings:
    """Raises `SettingsError`, naming each variable that is wrong and never its value."""
    fields: dict[str, Any] = {
        f"dsstar_{limit.name}": (
            limit.type,
            Field(limit.default, ge=0) if limit.name in _MAY_BE_ZERO else Field(limit.default, gt=0),
        )
        for limit in dataclasses.fields(Limits)
    }
    try:
        limits = create_model("LimitSettings", __base__=_Environment, **fields)().model_dump()
        settings = Settings()
        settings._in_file = dotenv_values(".env", encoding="utf-8-sig")
    except ValidationError as error:
        problems = "; ".join(f"{str(problem['loc'][0]).upper()}: {problem['msg']}" for problem in error.errors())
        raise SettingsError("settings-wrong", problems=problems) from None
    except (OSError, UnicodeError) as error:
        raise SettingsError("settings-unreadable", cause=type(error).__name__) from None
    settings.limits = Limits(**{name.removeprefix("dsstar_"): value for name, value in limits.items()})
    if settings.limits.max_run_cost and settings.cost(0, 0) is None:
        raise SettingsError("settings-no-prices")
    return settings


_MAY_BE_ZERO = (
    "model_retries",
    "max_looks",
    "model_calls_per_minute",
    "max_debug_tries",
    "max_analyzed_files",
    "max_run_cost",
    "shutdown_timeout",
    "retention_days",
)


def reveal(secret: SecretStr | None) -> str | None:
    return secret.get_secret_value() if secret else None


def listed(setting: str | None) -> list[str]:
    """The entries of a setting that is a list with commas."""
    return [entry.strip() for entry in (setting or "").split(",") if entry.strip()]
