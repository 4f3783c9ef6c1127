"""Clients of buckets, signed in as each cloud's own tools would be."""

import functools
from collections.abc import Callable, Mapping
from datetime import timedelta
from typing import TYPE_CHECKING, Any

from obstore.store import AzureStore, S3Store

from workbench.buckets.location import Location
from workbench.errors import SettingsError

if TYPE_CHECKING:
    from obstore.store import ClientConfig, RetryConfig

Store = AzureStore | S3Store

# The library's own would try a dead host for three minutes, and give up on any object that takes over 30 seconds.
_RETRIES: "RetryConfig" = {"max_retries": 4, "retry_timeout": timedelta(seconds=15)}
_CLIENT: "ClientConfig" = {"timeout": timedelta(hours=6), "read_timeout": timedelta(seconds=30), "allow_http": True}


def connect(location: Location, variables: Mapping[str, str]) -> Store:
    """Raises `SettingsError` where there is nothing to sign in with."""
    return _connect(location, frozenset(variables.items()))


@functools.lru_cache(maxsize=64)  # a client keeps its token and its connections
def _connect(location: Location, variables: frozenset[tuple[str, str]]) -> Store:
    return (_azure if location.cloud == "azure" else _s3)(location, dict(variables))


def _azure(location: Location, variables: dict[str, str]) -> AzureStore:
    told = _azure_settings(variables)
    if location.account and told.get("accountname", location.account) != location.account:
        told = {}  # they are another account's
    if not (account := location.account or told.get("accountname")):
        raise SettingsError("bucket-no-account")
    suffix = location.suffix or told.get("endpointsuffix", "core.windows.net")
    sign_in: Any
    if signature := location.signature or told.get("sharedaccesssignature"):
        sign_in = {"sas_token": signature.removeprefix("?"), "expires_at": None}.copy
    elif key := told.get("accountkey"):
        sign_in = {"access_key": key, "expires_at": None}.copy
    else:
        sign_in = _entra()
    return AzureStore(
        location.bucket,
        account_name=account,
        endpoint=told.get("blobendpoint", f"https://{account}.blob.{suffix}").rstrip("/"),
        credential_provider=sign_in,
        client_options=_CLIENT,
        retry_config=_RETRIES,
    )


def _azure_settings(variables: dict[str, str]) -> dict[str, str]:
    """The fields of a connection string, in lower case; without one, the same from the single variables."""
    if text := variables.get("AZURE_STORAGE_CONNECTION_STRING"):
        fields = (field.strip().partition("=") for field in text.split(";"))
        told = {name.lower(): value for name, _, value in fields if value}
        if endpoint := told.get("blobendpoint"):  # one with a SAS names the account only there
            told.setdefault("accountname", endpoint.partition("://")[2].partition(".")[0])
        return told
    spellings = {
        "accountname": ("ACCOUNT", "ACCOUNT_NAME"),
        "accountkey": ("KEY", "ACCOUNT_KEY", "ACCESS_KEY"),
        "sharedaccesssignature": ("SAS_TOKEN", "SAS_KEY"),
        "blobendpoint": ("SERVICE_ENDPOINT", "ENDPOINT"),
    }
    return {
        field: value
        for field, names in spellings.items()
        for name in names
        if (value := variables.get(f"AZURE_STORAGE_{name}"))
    }


def _entra() -> Callable[[], Any]:
    from azure.core.exceptions import AzureError  # imported here, as a key needs none of it
    from obstore.auth.azure import AzureCredentialProvider

    try:
        provider = AzureCredentialProvider()
        provider()  # now, since the client would report a failure as its own
    except (AzureError, ValueError):
        raise SettingsError("bucket-azure-not-signed-in") from None
    return provider


def _s3(location: Location, variables: dict[str, str]) -> S3Store:
    config: dict[str, Any] = {}
    key, secret = variables.get("AWS_ACCESS_KEY_ID"), variables.get("AWS_SECRET_ACCESS_KEY")
    sign_in: Any
    if key and secret:
        token = variables.get("AWS_SESSION_TOKEN")
        sign_in = {"access_key_id": key, "secret_access_key": secret, "token": token, "expires_at": None}.copy
    else:
        sign_in, config = _aws_profile(variables.get("AWS_PROFILE"))
    if region := location.region or variables.get("AWS_REGION") or variables.get("AWS_DEFAULT_REGION"):
        config["region"] = region
    if endpoint := variables.get("AWS_ENDPOINT_URL_S3") or variables.get("AWS_ENDPOINT_URL"):
        config["endpoint"] = endpoint.rstrip("/")
    return S3Store(
        location.bucket, credential_provider=sign_in, client_options=_CLIENT, retry_config=_RETRIES, **config
    )


def _aws_profile(name: str | None) -> tuple[Callable[[], Any], dict[str, Any]]:
    """Whatever AWS's SDK finds (a profile, single sign-on, the machine's role), with that profile's settings."""
    try:
        import boto3
        from botocore.exceptions import BotoCoreError, ClientError
        from obstore.auth.boto3 import Boto3CredentialProvider
    except ImportError:
        raise SettingsError("bucket-needs-extra") from None
    try:
        session = boto3.Session(profile_name=name)
        # The SDK renews a role's keys ten minutes before they end, so it is asked more often than that.
        provider = Boto3CredentialProvider(session, ttl=timedelta(minutes=8))
        provider()
        meta = session.client("s3").meta
    except (BotoCoreError, ClientError, ValueError):
        raise SettingsError("bucket-aws-not-signed-in") from None
    config = {"region": session.region_name or "us-east-1"}
    if not meta.endpoint_url.endswith(".amazonaws.com"):
        config["endpoint"] = meta.endpoint_url
    return lambda: provider(), config
