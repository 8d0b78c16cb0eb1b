"""The assets and the main job of one workspace: all that a run needs."""

import warnings
from contextlib import suppress
from datetime import date

import dagster as dg

from billing_assets.build.manifest import read_manifest
from billing_assets.defs.exposures import exposure_assets
from billing_assets.defs.jobs import billing_job
from billing_assets.defs.models import model_assets
from billing_assets.defs.resources import Billing
from billing_assets.defs.sources import source_assets
from billing_assets.defs.translator import daily_partitions
from billing_assets.errors import Refusal
from billing_assets.ingest.store.raw_store import RawStore
from billing_assets.warehouse import open_warehouse
from billing_assets.warehouse.local import duckdb_profile
from billing_assets.workspace.folder import Workspace
from billing_assets.workspace.settings.warehouse import WarehouseSettings

# Checks by partition are a preview feature.
warnings.filterwarnings("ignore", category=dg.PreviewWarning)
warnings.filterwarnings("ignore", category=dg.BetaWarning)


def build_definitions(workspace: Workspace) -> dg.Definitions:
    """They load even while the workspace is broken or missing: it is a run that then says what is wrong."""
    profile = duckdb_profile(WarehouseSettings())
    first_day: date | None = None
    with suppress(Refusal, OSError):
        first_day = min(RawStore(workspace).day_digests(), default=None)
        profile = open_warehouse(workspace).dbt_profile()
    manifest = read_manifest(profile)
    return dg.Definitions(
        assets=[
            *source_assets(manifest),
            model_assets(manifest, daily_partitions(first_day)),
            *exposure_assets(manifest),
        ],
        jobs=[billing_job],
        resources={"billing": Billing(home=str(workspace.root))},
        executor=dg.in_process_executor,
    )
