"""One module per source. Each declares its raw `TABLES` and the `LAYOUTS` of the files that fill them."""

import importlib
import pkgutil
from functools import cache
from types import ModuleType

from billing_assets.ingest.layout import Layout, OtherFile
from billing_assets.ingest.raw_table import RawTable


@cache
def modules() -> tuple[ModuleType, ...]:
    return tuple(importlib.import_module(f"{__name__}.{found.name}") for found in pkgutil.iter_modules(__path__))


def raw_tables() -> dict[str, RawTable]:
    return {table.name: table for module in modules() for table in module.TABLES}


def layouts() -> tuple[Layout, ...]:
    return tuple(layout for module in modules() for layout in module.LAYOUTS)


def other_files() -> tuple[OtherFile, ...]:
    """A module may also list, as `OTHER_FILES`, what else of that vendor's people will try to load."""
    return tuple(file for module in modules() for file in getattr(module, "OTHER_FILES", ()))
