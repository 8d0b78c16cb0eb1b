"""Writes docs/data-model.md from the dbt manifest."""

from pathlib import Path

from billing_assets.build.checks import checks_of
from billing_assets.build.manifest import Manifest, Node
from billing_assets.build.project import Project
from billing_assets.ingest.vendors import raw_tables
from billing_assets.warehouse.interface import ATTRIB, MARTS, NORM
from billing_assets.warehouse.local import duckdb_profile
from billing_assets.workspace.folder import Workspace
from billing_assets.workspace.settings.warehouse import WarehouseSettings

PAGE = Path("docs/data-model.md")
INTRODUCTION = """\
# Data model

<!-- Generated from the dbt manifest by `make docs`. Edit the YAML beside each model. -->

The four datasets have the same names on both warehouses, and a Dagster asset's key is `[dataset, table]`. Days are UTC.
Money is decimal with nine places. Tables named `stg_` and `int_` are steps on the way, and their columns may change.
"""


def is_public(node: Node) -> bool:
    return not node.name.startswith(("stg_", "int_")) and node.materialized != "seed"


def shipped_manifest() -> Manifest:
    return Project(duckdb_profile(WarehouseSettings()), Workspace.at(), with_own_files=False).manifest


def render(manifest: Manifest) -> str:
    blocks = [INTRODUCTION, "## billing_raw\n"]
    blocks.append(_table(["Table", "Holds"], [[f"`{t.name}`", t.description] for t in raw_tables().values()]))
    blocks.append(
        "These hold every part that has a winning row, so they can hold replaced rows too: join `winning_slices` on\n"
        "`part_id`, `usage_date` and `scope` before you sum. The `config_` tables are copies of the configuration.\n"
    )
    told: dict[str, list[str]] = {}
    for dataset in (NORM, ATTRIB, MARTS):
        nodes = [node for node in manifest.tables if node.dataset == dataset]
        blocks.append(f"## {dataset}\n")
        blocks += [_public_table(node, told) for node in nodes if is_public(node)]
        if steps := [[f"`{node.name}`", _description(node)] for node in nodes if not is_public(node)]:
            blocks += [f"### Steps in {dataset}\n", _table(["Table", "Holds"], steps)]
    checks = [
        [
            check.title,
            f"`{check.name}`" if check.test else "",
            check.description,
            "blocks" if check.can_block else "warns",
        ]
        for check in sorted(checks_of(manifest), key=lambda check: (not check.can_block, check.title))
    ]
    blocks.append("## Checks\n")
    blocks.append(_table(["Check", "dbt test", "Holds when", "If not"], checks))
    blocks.append("The findings of each test's last run are in the table of its name in `billing_checks`.\n")
    return "\n".join(blocks)


def _public_table(node: Node, told: dict[str, list[str]]) -> str:
    columns = node.properties["columns"]
    extended = next((name for name, names in told.items() if list(columns)[: len(names)] == names), None)
    told[node.name] = list(columns)
    rows = [
        [f"`{name}`", column["data_type"], column["description"]]
        for name, column in columns.items()
        if not extended or name not in told[extended]
    ]
    lead = f" It has every column of `{extended}`, and:" if extended else ""
    return f"### {node.name}\n\n{_description(node)}{lead}\n\n{_table(['Column', 'Type', 'Meaning'], rows)}"


def _description(node: Node) -> str:
    return " ".join(node.properties["description"].split())


def _table(header: list[str], rows: list[list[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "".join("| " + " | ".join(" ".join(c.split()).replace("|", "\\|") for c in line) + " |\n" for line in lines)


if __name__ == "__main__":
    PAGE.write_text(render(shipped_manifest()), encoding="utf-8")
