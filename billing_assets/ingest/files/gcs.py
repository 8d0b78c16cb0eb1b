"""Keeps a local copy of part of a Cloud Storage bucket."""

import os
import re
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import google.cloud.storage as storage
from google.cloud.storage.exceptions import DataCorruption

from billing_assets.errors import Refusal
from billing_assets.warehouse.bigquery.credentials import find_credentials
from billing_assets.warehouse.bigquery.refusals import explaining

EMULATOR_VARIABLE = "STORAGE_EMULATOR_HOST"  # Google's client reads it


def mirror(address: str, copies: Path, progress: Callable[[str], object]) -> tuple[Path, list[Path]]:
    """Copy what has changed at `bucket/name`. Returns the copy of that object or folder, and its files."""
    bucket, _, name = address.rstrip("/").partition("/")
    if not re.fullmatch(r"[a-z0-9][a-z0-9._-]+[a-z0-9]", bucket) or (name and not _is_plain_path(name)):
        raise Refusal(f"gs://{address} is not an address in a bucket.\nWrite it as gs://BUCKET/FOLDER.")
    credentials = find_credentials(for_emulator=bool(os.environ.get(EMULATOR_VARIABLE)))
    with (
        explaining(
            f"gs://{address}",
            if_denied="Ask for roles/storage.objectViewer on the bucket.",
            if_missing="Check the bucket's name. If an export was being replaced just now, try again.",
        ),
        closing(storage.Client(None, credentials)) as client,
    ):
        listed = [blob for blob in client.list_blobs(bucket, prefix=name) if not blob.name.endswith("/")]
        chosen = [blob for blob in listed if not name or f"{blob.name}/".startswith(f"{name}/")]
        if not chosen:
            raise Refusal(f"gs://{address} holds no files.\nName one object or a whole folder, without wildcards.")
        files = {_copy_of(blob, copies / bucket): blob for blob in chosen}
        root = copies / bucket / name
        for gone in [path for path in root.rglob("*") if path.is_file() and path not in files]:
            gone.unlink()
        for file, blob in files.items():
            # Every write of an object gives it a new generation, which the copy keeps as its modification time.
            if not file.exists() or file.stat().st_mtime_ns != blob.generation:
                progress(f"Copying gs://{bucket}/{blob.name}")
                _download(blob, file)
    return root, list(files)


def _is_plain_path(name: str) -> bool:
    return not {".", ".."} & set(name.split("/"))


def _copy_of(blob: storage.Blob, folder: Path) -> Path:
    if not _is_plain_path(blob.name):
        raise Refusal(f"The object {blob.name} has a name that no file can have.\nRename it, or name another folder.")
    # Exports with an empty prefix have doubled or leading slashes in their names.
    return folder.joinpath(*blob.name.split("/"))


def _download(blob: storage.Blob, file: Path) -> None:
    """A copy that is cut off has another time, and is made again."""
    generation = blob.generation
    file.parent.mkdir(parents=True, exist_ok=True)
    try:
        blob.download_to_filename(file, raw_download=True)
    except DataCorruption:
        raise Refusal(f"gs://{blob.bucket.name}/{blob.name} arrived damaged.\nTry again.") from None
    os.utime(file, ns=(generation, generation))
