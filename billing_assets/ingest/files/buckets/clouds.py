"""Opens a bucket. obstore speaks to every cloud, and each cloud's own library finds the credentials."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from obstore.store import AzureStore, GCSStore, S3Store

from billing_assets.errors import Refusal

if TYPE_CHECKING:
    from obstore.store import RetryConfig, S3Credential

Store = S3Store | AzureStore | GCSStore

RETRIES: RetryConfig = {"max_retries": 8, "retry_timeout": timedelta(minutes=2)}
# By default obstore gives a whole download 30 seconds.
_TIMEOUTS = {"timeout": timedelta(hours=12), "read_timeout": timedelta(minutes=1)}


@dataclass(frozen=True)
class Cloud:
    open: Callable[[str], Store]
    how_to_sign_in: str
    permissions: str


def _options(endpoint: str | None, **client: object) -> dict[str, Any]:
    is_plain = bool(endpoint and endpoint.startswith("http://"))
    return {"retry_config": RETRIES, "client_options": {**_TIMEOUTS, "allow_http": is_plain, **client}}


def _variable(*names: str) -> str | None:
    """A secret that was read from a file may end in a line break, at which obstore panics."""
    return next(filter(None, (os.environ.get(name, "").strip() for name in names)), None)


def bucket_url(endpoint: str, bucket: str) -> str:
    """OSS wants the bucket in the host's name. Other servers take it in the path."""
    url = urlsplit(endpoint if "://" in endpoint else f"https://{endpoint}")
    if (url.hostname or "").endswith(".aliyuncs.com"):
        return f"{url.scheme}://{bucket}.{url.netloc.removeprefix(f'{bucket}.')}"
    return f"{url.geturl().rstrip('/')}/{bucket}"


def _s3_at(endpoint: str, bucket: str, region: str, credentials: Callable[[], S3Credential]) -> Store:
    url = bucket_url(endpoint, bucket)
    # obstore reads AWS's variables too, and would prefer AWS_ENDPOINT_URL_S3 to `endpoint`.
    config: Any = {"endpoint": url, "aws_endpoint_url_s3": url, "region": region, "virtual_hosted_style_request": True}
    return S3Store(bucket, config=config, credential_provider=credentials, **_options(url))


def _s3(bucket: str) -> Store:
    import boto3
    from botocore.exceptions import ClientError
    from obstore.auth.boto3 import Boto3CredentialProvider

    for name in ("AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL"):
        if "://" not in (_variable(name) or "://"):
            raise Refusal(f"{name} has no scheme.\nStart it with https:// or http://.")
    session = boto3.Session()
    # botocore renews a role's keys ten minutes before they end, so they are asked for more often than that.
    credentials = Boto3CredentialProvider(session, ttl=timedelta(minutes=9))
    credentials.config = {}
    client = session.client("s3")
    region = client.meta.region_name
    if not urlsplit(client.meta.endpoint_url).netloc.endswith(".aliyuncs.com"):
        try:
            answer = client.head_bucket(Bucket=bucket)
        except ClientError as error:  # a denial names the region too, and the listing will say what is wrong
            answer = error.response
        region = answer["ResponseMetadata"]["HTTPHeaders"].get("x-amz-bucket-region", region)
    return _s3_at(session.client("s3", region_name=region).meta.endpoint_url, bucket, region, credentials)


def _oss(bucket: str) -> Store:
    endpoint, key, secret = map(_variable, ("OSS_ENDPOINT", "OSS_ACCESS_KEY_ID", "OSS_ACCESS_KEY_SECRET"))
    if not (endpoint and key and secret):
        raise Refusal(f"oss://{bucket} has no endpoint or no keys.\n{CLOUDS['oss'].how_to_sign_in}")
    token = _variable("OSS_SESSION_TOKEN")
    keys: S3Credential = {"access_key_id": key, "secret_access_key": secret, "token": token, "expires_at": None}
    return _s3_at(endpoint, bucket, _variable("OSS_REGION") or "us-east-1", lambda: keys)


def _azure(bucket: str) -> Store:
    from azure.core.utils import parse_connection_string

    container, _, account = bucket.partition("@")
    text = _variable("AZURE_STORAGE_CONNECTION_STRING")
    given = parse_connection_string(text) if text else {}
    if account and given.get("accountname", account) != account:
        given = {}
    account = (
        account or given.get("accountname") or _variable("AZURE_STORAGE_ACCOUNT", "AZURE_STORAGE_ACCOUNT_NAME") or ""
    )
    if not account and "blobendpoint" not in given:
        raise Refusal(f"az://{bucket} names no account.\nWrite az://{bucket}@ACCOUNT, or set AZURE_STORAGE_ACCOUNT.")
    endpoint = (
        given.get("blobendpoint")
        or _variable("AZURE_STORAGE_SERVICE_ENDPOINT", "AZURE_STORAGE_ENDPOINT")
        or f"https://{account}.blob.{given.get('endpointsuffix', 'core.windows.net')}"
    )
    options = _options(endpoint) | {"account_name": account or "unnamed", "endpoint": endpoint.rstrip("/")}
    if key := given.get("accountkey") or _variable("AZURE_STORAGE_KEY", "AZURE_STORAGE_ACCOUNT_KEY"):
        return AzureStore(container, account_key=key, **options)
    if signature := given.get("sharedaccesssignature") or _variable("AZURE_STORAGE_SAS_TOKEN"):
        return AzureStore(container, sas_key=signature, **options)
    from obstore.auth.azure import AzureCredentialProvider

    return AzureStore(container, credential_provider=AzureCredentialProvider(), **options)


def _gcs(bucket: str) -> Store:
    emulator = _variable("STORAGE_EMULATOR_HOST")
    # Without the header, Google unpacks an object that was stored with Content-Encoding: gzip, and gives no length.
    options = _options(emulator or _variable("GOOGLE_BASE_URL"), default_headers={"Accept-Encoding": "gzip"})
    if emulator:
        return GCSStore(bucket, base_url=emulator.rstrip("/"), skip_signature=True, **options)
    from obstore.auth.google import GoogleCredentialProvider

    from billing_assets.warehouse.bigquery.credentials import find_credentials

    credentials = GoogleCredentialProvider(find_credentials(for_emulator=False))
    return GCSStore(bucket, credential_provider=credentials, **options)


CLOUDS = {
    "s3": Cloud(
        _s3,
        "Run `aws sso login`, or set AWS_PROFILE, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.",
        "s3:ListBucket on the bucket and s3:GetObject on its objects",
    ),
    "oss": Cloud(
        _oss,
        "Set OSS_ENDPOINT, OSS_ACCESS_KEY_ID and OSS_ACCESS_KEY_SECRET.",
        "oss:ListObjects on the bucket and oss:GetObject on its objects",
    ),
    "az": Cloud(
        _azure,
        "Run `az login`, or set AZURE_STORAGE_SAS_TOKEN, AZURE_STORAGE_KEY or AZURE_STORAGE_CONNECTION_STRING.",
        "the role Storage Blob Data Reader on the container",
    ),
    "gs": Cloud(
        _gcs,
        "Run `gcloud auth application-default login`, or set GOOGLE_APPLICATION_CREDENTIALS.",
        "roles/storage.objectViewer on the bucket",
    ),
}
