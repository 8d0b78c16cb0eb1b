"""What the pipeline reads from dbt's manifest."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from billing_assets.build.project import Profile, parsed
from billing_assets.warehouse.interface import MARTS


@dataclass(frozen=True)
class Node:
    """A model, a seed or a test."""

    properties: Mapping[str, Any]

    @property
    def name(self) -> str:
        return str(self.properties["name"])

    @property
    def dataset(self) -> str:
        return str(self.properties["schema"])

    @property
    def table(self) -> str:
        return f"{self.dataset}.{self.properties['alias']}"

    @property
    def meta(self) -> Mapping[str, Any]:
        return {**self.properties["meta"], **self.properties["config"]["meta"]}

    @property
    def window(self) -> Mapping[str, Any] | None:
        """How a model that replaces days was configured."""
        return self.meta.get("window")

    @property
    def materialized(self) -> str:
        return str(self.properties["config"]["materialized"])

    @property
    def is_fixed(self) -> bool:
        """Whether only a change of the project can change it."""
        return self.materialized in ("view", "seed")

    @property
    def is_daily(self) -> bool:
        """Whether it is partitioned in Dagster. Each partition costs an event, so only facts and dims are."""
        return self.name.startswith(("fact_", "fct_", "dim_"))

    @property
    def can_block(self) -> bool:
        return str(self.properties["config"]["severity"]).lower() == "error"


@dataclass(frozen=True)
class Manifest:
    document: Mapping[str, Any]

    @cached_property
    def tables(self) -> list[Node]:
        return [node for node in self._nodes("model", "seed") if node.materialized != "ephemeral"]

    @cached_property
    def checks(self) -> list[Node]:
        return self._nodes("test")

    def asset_of(self, check: Node) -> Node:
        """The table that a check names in meta.dagster.ref."""
        return next(node for node in self.tables if node.name == check.meta["dagster"]["ref"]["name"])

    def downstream_of(self, name: str) -> set[str]:
        """The names of this model, and of the models and checks that read it, directly or not."""
        nodes = self.document["nodes"]
        found = [key for key, node in nodes.items() if node["name"] == name]
        for key in found:
            found += [child for child in self.document["child_map"][key] if child in nodes and child not in found]
        return {nodes[key]["name"] for key in found}

    def marts(self, *, diagnostic_only: bool = False) -> dict[str, str | None]:
        """The marts that are published, each with the date column by which it is replaced, if any."""
        return {
            node.name: None if node.meta.get("diagnostic") else _run_window_column(node)
            for node in self.tables
            if node.dataset == MARTS and node.meta.get("published", True)
            if node.meta.get("diagnostic") or not diagnostic_only
        }

    def _nodes(self, *kinds: str) -> list[Node]:
        nodes = [Node(node) for node in self.document["nodes"].values() if node["resource_type"] in kinds]
        return sorted(nodes, key=lambda node: node.name)


def _run_window_column(node: Node) -> str | None:
    if node.window and node.window["stage"] == "attribution":
        return str(node.window["column"])
    return node.meta.get("published_by")


def read_manifest(profile: Profile) -> Manifest:
    return _read(parsed(profile) / "manifest.json")


@cache
def _read(path: Path) -> Manifest:
    return Manifest(json.loads(path.read_bytes()))
