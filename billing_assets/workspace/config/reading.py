"""All of a workspace's configuration files, checked against each other."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

from billing_assets.errors import Refusal
from billing_assets.workspace.config import consistency, files
from billing_assets.workspace.config.prepayments import require_one_term_per_charge
from billing_assets.workspace.config.rules import read_rule_table
from billing_assets.workspace.config.sheet import read_records, read_sheet, refuse
from billing_assets.workspace.config.splits import checked_metrics, checked_splits, read_split_table
from billing_assets.workspace.config.table import Table, read_table
from billing_assets.workspace.folder import Workspace

_SUFFIXES = (".csv", ".xlsx", ".xlsm", ".xls", ".ods")
_NAMES_THAT_GROUP_ROWS = ("split_id", "budget_id", "metric")


@dataclass(frozen=True)
class Config:
    _tables: Mapping[str, pa.Table]

    def tables(self) -> dict[str, pa.Table]:
        """Each file as it is written to billing_raw, by table name."""
        return dict(self._tables)


def read_config(workspace: Workspace) -> Config:
    tables = {name: _read_own(workspace, file) for name, file in files.CONFIG_TABLES.items()}
    consistency.require_rules_within_taxonomy(tables[files.RULES.table], tables[files.TAXONOMY.table])
    consistency.link_org_units(tables[files.RULES.table], tables[files.ORG_UNITS.table], "assigned_org_unit_id")
    consistency.require_one_owner_in_taxonomy(tables[files.TAXONOMY.table], workspace.settings.dimensions)
    for file in (files.ACCOUNTS, files.BUDGETS, files.TAXONOMY):
        consistency.link_org_units(tables[file.table], tables[files.ORG_UNITS.table])
    org_units, declared = tables[files.ORG_UNITS.table], workspace.settings.dimensions
    tables[files.SPLITS.table] = checked_splits(tables[files.SPLITS.table], org_units, declared)
    tables[files.METRICS.table] = checked_metrics(tables[files.METRICS.table], org_units, declared)
    return Config({name: table.to_arrow() for name, table in tables.items()})


def read_rules(path: Path, workspace: Workspace) -> pa.Table:
    """Any file of rules as config_rules, held to the workspace's aliases, taxonomy and org units."""
    rules = _read_named(path, files.RULES, workspace)
    consistency.require_rules_within_taxonomy(rules, _read_own(workspace, files.TAXONOMY))
    consistency.link_org_units(rules, _read_own(workspace, files.ORG_UNITS), "assigned_org_unit_id")
    return rules.to_arrow()


def as_typed(workspace: Workspace, file: files.ConfigFile) -> tuple[str, list[list[str]]]:
    """A separator to write a valid file with, and its rows from the header on, with their notes and comments."""
    versions = []
    for suffix in _SUFFIXES:
        if (path := (workspace.config_dir / file.file_name).with_suffix(suffix)).exists():
            separator, records = read_records(path, path.name, file)
            versions.append((separator if suffix == ".csv" else ",", [cells for _, cells in records]))
    return max(versions, key=lambda version: len(version[1]))


def require_no_budget_by(workspace: Workspace, removed: Collection[str]) -> None:
    """The column of a removed dimension would pass for a note, and its budgets would count everybody's cost."""
    file = files.BUDGETS.with_dimensions([*workspace.settings.dimensions, *removed])
    for path in filter(Path.exists, map((workspace.config_dir / file.file_name).with_suffix, _SUFFIXES)):
        label = path.relative_to(workspace.root).as_posix()
        for line, cells in read_sheet(path, label, file).rows.items():
            for name in sorted(cells.keys() & removed):
                raise refuse(
                    label,
                    line,
                    f'{name} is "{cells[name]}", but billing.toml no longer has [dimensions.{name}].\n'
                    "Declare it again, give the column the dimension's new name, or remove these budgets.",
                )


def read_splits(path: Path | None, workspace: Workspace) -> pa.Table:
    """Any file of splits as config_splits, or with no path the workspace's own."""
    splits = _read_named(path, files.SPLITS, workspace) if path else _read_own(workspace, files.SPLITS)
    return checked_splits(splits, _read_own(workspace, files.ORG_UNITS), workspace.settings.dimensions).to_arrow()


def read_metrics(workspace: Workspace) -> pa.Table:
    metrics, org_units = _read_own(workspace, files.METRICS), _read_own(workspace, files.ORG_UNITS)
    return checked_metrics(metrics, org_units, workspace.settings.dimensions).to_arrow()


def _read_named(path: Path, file: files.ConfigFile, workspace: Workspace) -> Table:
    if not path.is_file():
        raise Refusal(f"{path} is not a file.\nName a CSV or a workbook with the columns of config/{file.file_name}.")
    return _read(path, str(path), file, workspace)


def _read_own(workspace: Workspace, file: files.ConfigFile) -> Table:
    path = workspace.config_dir / file.file_name
    label = path.relative_to(workspace.root).as_posix()
    saved_as = [each for suffix in _SUFFIXES if (each := path.with_suffix(suffix)).exists()]
    if saved_as:
        labels = (each.relative_to(workspace.root).as_posix() for each in saved_as)
        return _the_one([_read(each, name, file, workspace) for each, name in zip(saved_as, labels, strict=True)])
    for other in sorted(workspace.config_dir.glob("*")):
        if other.name.lower().startswith(path.stem):
            raise Refusal(f"{label} is missing, but there is a {other.name}.\nName it {path.name} or {path.stem}.xlsx.")
    if not file.may_be_missing:
        raise Refusal(f"{label} is missing.\nPut it back, or run `billing init {workspace.root}` for an empty one.")
    return Table.of_rows(file.with_dimensions(workspace.settings.dimensions), label, {})


def _the_one(versions: list[Table]) -> Table:
    """A workbook may stand beside the empty CSV that `billing init` made, or beside a CSV that was saved from it."""
    first, *others = [table for table in versions if not table.frame.empty] or versions
    for other in others:
        if other.frame.to_numpy().tolist() != first.frame.to_numpy().tolist():
            raise Refusal(
                f"{first.label} and {other.label} hold different rows.\nMove the outdated one out of config/."
            )
    return first


def _read(path: Path, label: str, file: files.ConfigFile, workspace: Workspace) -> Table:
    if file is files.RULES:
        return read_rule_table(path, label, workspace.settings)
    if file is files.SPLITS:
        table = read_split_table(path, label, workspace.settings)
    else:
        table = read_table(path, label, file, workspace.settings)
    if table.frame.empty:
        return table
    for column in set(file.columns).intersection(_NAMES_THAT_GROUP_ROWS):
        consistency.unify_case(table, column)
    if file.key:
        consistency.require_unique_keys(table, file.key)
    if file is files.PREPAYMENTS:
        require_one_term_per_charge(table)
    return table
