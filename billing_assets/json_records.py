"""Small records that are kept between runs. Losing one costs a repeated load or alert, never a number."""

from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from billing_assets.atomic_files import write_atomically

Record = TypeVar("Record", bound=BaseModel)


def read_record(path: Path, kind: type[Record]) -> Record:
    try:
        return kind.model_validate_json(path.read_bytes())
    except (FileNotFoundError, ValidationError):
        return kind()


def write_record(path: Path, record: BaseModel) -> None:
    write_atomically(path, record.model_dump_json())
