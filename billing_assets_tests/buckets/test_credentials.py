"""Each cloud's usual ways to sign in, with made-up answers from the test's own server."""

import hashlib
import json
import os
import subprocess

import pytest
from werkzeug import Response

from billing_assets.ingest.files.buckets.clouds import bucket_url
from billing_assets.warehouse.bigquery.credentials import find_credentials
from billing_assets_tests.buckets.servers import SECRET, error, is_listing
from billing_assets_tests.store.bills import cur
from billing_assets_tests.support import Site


def signed_listing(bucket):
    return next(each for each in bucket.front.requests if is_listing(each) or each.args.get("comp") == "list").headers


def test_an_endpoint_without_a_scheme_is_named_as_the_cause(bucket, billing, monkeypatch):
    monkeypatch.setenv("AWS_ENDPOINT_URL", bucket.front.url.removeprefix("http://"))
    assert "AWS_ENDPOINT_URL has no scheme" in billing("load", bucket.address, expect=2)


def test_an_sso_profile_signs_for_the_buckets_own_region(desk, bucket, monkeypatch):
    bucket.put({"bill.csv": cur({1: 1})})
    start = f"{bucket.front.url}/start"
    profile = f"sso_start_url = {start}\nsso_region = us-east-1\nsso_account_id = 1\nsso_role_name = reader\n"
    session = json.dumps({"accessToken": "made-up", "expiresAt": "2099-01-01T00:00:00Z"})
    desk.write({".aws/config": f"[profile bills]\nregion = us-west-2\n{profile}"})
    desk.write({f".aws/sso/cache/{hashlib.sha1(start.encode()).hexdigest()}.json": session})
    role = {"accessKeyId": "FROMSSO", "secretAccessKey": SECRET, "sessionToken": "made-up", "expiration": 4 * 10**12}

    def answer(request):
        if request.path == "/federation/credentials":
            return Response(json.dumps({"roleCredentials": role}))
        return request.method == "HEAD" and Response(status=403, headers={"x-amz-bucket-region": "eu-north-1"})

    bucket.front.meddle = answer
    for name in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"):
        monkeypatch.delenv(name)
    # A process of its own, since botocore finds the home folder as it is imported.
    variables = os.environ | {"HOME": str(desk.root), "AWS_PROFILE": "bills"}
    subprocess.run(Site(desk.root).command("load", bucket.address), env=variables, check=True)
    assert desk.total() == 1
    assert "Credential=FROMSSO/" in signed_listing(bucket)["Authorization"]
    assert "/eu-north-1/s3/" in signed_listing(bucket)["Authorization"]


def test_an_unknown_profile_says_how_to_sign_in(bucket, billing, monkeypatch):
    monkeypatch.setenv("AWS_PROFILE", "nobody")
    assert "lack of credentials (ProfileNotFound). Run `aws sso login`" in billing("load", bucket.address, expect=2)


def test_oss_has_its_own_keys_and_endpoint_beside_those_of_aws(desk, bucket, billing, monkeypatch):
    bucket.put({"bill.csv": cur({1: 1})})
    oss = {"OSS_ENDPOINT": bucket.front.url, "OSS_ACCESS_KEY_ID": "ALIBABA\r\n", "OSS_ACCESS_KEY_SECRET": SECRET}
    aws = {"AWS_SESSION_TOKEN": "of-aws", "AWS_ENDPOINT_URL_S3": f"{bucket.front.url}/aws"}
    for name, value in (oss | aws).items():
        monkeypatch.setenv(name, value)
    billing("load", f"oss://{bucket.name}")
    assert desk.total() == 1
    assert "Credential=ALIBABA/" in signed_listing(bucket)["Authorization"]
    assert "of-aws" not in str(signed_listing(bucket))


def test_oss_is_asked_with_the_bucket_in_the_hosts_name():
    assert bucket_url("s3.oss-cn-hangzhou.aliyuncs.com", "bills") == "https://bills.s3.oss-cn-hangzhou.aliyuncs.com"


def test_googles_default_credentials_may_be_a_workload_identity(desk, bucket, billing, monkeypatch):
    bucket.put({"bill.csv": cur({1: 1})})
    identity = {
        "type": "external_account",
        "audience": "made-up",
        "subject_token_type": "urn:ietf:params:oauth:token-type:jwt",
        "token_url": f"{bucket.front.url}/token",
        "credential_source": {"file": str(desk.root / "token")},
    }
    desk.write({"identity.json": json.dumps(identity), "token": "made-up"})
    token = Response(json.dumps({"access_token": "from-google", "expires_in": 3600}))
    bucket.front.meddle = lambda request: request.path == "/token" and token
    monkeypatch.delenv("STORAGE_EMULATOR_HOST")
    monkeypatch.setenv("GOOGLE_BASE_URL", bucket.front.url)
    monkeypatch.setenv("GOOGLE_APPLICATION_CREDENTIALS", str(desk.root / "identity.json"))
    find_credentials.cache_clear()
    try:
        billing("load", f"gs://{bucket.name}")
    finally:
        find_credentials.cache_clear()
    assert (desk.total(), signed_listing(bucket)["Authorization"]) == (1, "Bearer from-google")


@pytest.mark.parametrize("is_signed_in", [True, False])
def test_azure_asks_its_command_line_for_a_token(desk, bucket, billing, monkeypatch, caplog, is_signed_in):
    token = json.dumps({"accessToken": "from-az", "expires_on": 4 * 10**9})
    desk.write({"bin/az": f"#!/bin/sh\necho '{token}'\n" if is_signed_in else "#!/bin/sh\necho az login >&2\nexit 1\n"})
    (desk.root / "bin/az").chmod(0o700)
    monkeypatch.setenv("PATH", f"{desk.root}/bin:{os.environ['PATH']}")
    monkeypatch.setenv("AZURE_STORAGE_SERVICE_ENDPOINT", bucket.front.url)
    bucket.front.meddle = lambda _: error(403, "AuthorizationPermissionMismatch")
    said = billing("load", "az://bills@acme", expect=2)
    if is_signed_in:
        assert "Storage Blob Data Reader" in said
        assert signed_listing(bucket)["Authorization"] == "Bearer from-az"
    else:
        assert "Run `az login`" in said
