"""How dbt's nodes become assets and checks."""

from collections.abc import Mapping
from datetime import UTC, date, datetime
from typing import Any

import dagster as dg
from dagster_dbt import DagsterDbtTranslator, DagsterDbtTranslatorSettings, DbtProject

from billing_assets.build.manifest import Node


def daily_partitions(first_data_day: date | None) -> dg.DailyPartitionsDefinition:
    """UTC days, up to and including today, from the start of last year or of the oldest data's year."""
    year = min(datetime.now(UTC).year - 1, (first_data_day or date.max).year)
    return dg.DailyPartitionsDefinition(start_date=f"{year:04}-01-01", timezone="UTC", end_offset=1)


def asset_key(node: Node) -> dg.AssetKey:
    return dg.AssetKey([node.dataset, node.name])


class Translator(DagsterDbtTranslator):
    def __init__(self, days: dg.DailyPartitionsDefinition) -> None:
        super().__init__(DagsterDbtTranslatorSettings(enable_source_metadata=False))
        self.days = days

    def get_asset_key(self, dbt_resource_props: Mapping[str, Any]) -> dg.AssetKey:
        return asset_key(Node(dbt_resource_props))

    def get_group_name(self, dbt_resource_props: Mapping[str, Any]) -> str:
        return Node(dbt_resource_props).dataset

    def get_description(self, dbt_resource_props: Mapping[str, Any]) -> str:
        return str(dbt_resource_props["description"])

    def get_partitions_def(self, dbt_resource_props: Mapping[str, Any]) -> dg.DailyPartitionsDefinition | None:
        return self.days if Node(dbt_resource_props).is_daily else None

    def get_asset_check_spec(
        self, asset_spec: dg.AssetSpec, manifest: Mapping[str, Any], unique_id: str, project: DbtProject | None
    ) -> dg.AssetCheckSpec | None:
        found = super().get_asset_check_spec(asset_spec, manifest, unique_id, project)
        if found is None:
            return None
        return dg.AssetCheckSpec(
            found.name,
            asset=found.asset_key,
            description=manifest["nodes"][unique_id]["description"],
            blocking=found.blocking,
            metadata=found.metadata,
            partitions_def=asset_spec.partitions_def,
        )
