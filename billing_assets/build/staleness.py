"""What is out of date: the difference between today's inputs and the ledger."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property

from billing_assets.build.checks import HISTORY
from billing_assets.build.inputs import CLOSE, DELIVERIES, FEES, READS_RAW, Inputs, digest, read_inputs
from billing_assets.build.ledger import Ledger, read_ledger
from billing_assets.build.manifest import Node
from billing_assets.warehouse.interface import RAW, Warehouse
from billing_assets.workspace.config.reading import require_no_budget_by
from billing_assets.workspace.folder import Workspace

NOT_BUILT, UNFINISHED, MODELS = "not built yet", "its last build did not finish, or was lost", "the models changed"
DIMENSIONS = "dimensions"


@dataclass(frozen=True)
class Staleness:
    inputs: Inputs
    ledger: Ledger
    is_built: bool = True

    @classmethod
    def of(cls, workspace: Workspace, warehouse: Warehouse) -> "Staleness":
        """Refuses bad configuration. It takes no lock and reads no table."""
        inputs, ledger = read_inputs(workspace), read_ledger(workspace, warehouse)
        if removed := set(ledger.dimensions) - set(inputs.dimensions):
            require_no_budget_by(workspace, removed)
        return cls(inputs, ledger, warehouse.is_built())

    @cached_property
    def known_days(self) -> frozenset[date]:
        """Those that have rows, or had."""
        return frozenset({*self.inputs.fingerprints, *self.ledger.built, *self.ledger.attempted})

    @cached_property
    def days(self) -> dict[date, list[str]]:
        """Each day that is out of date, with the reasons."""
        return {day: reasons for day in sorted(self.known_days) if (reasons := self._reasons(day))}

    @property
    def good_days(self) -> frozenset[date]:
        return self.known_days - self.days.keys()

    @cached_property
    def term_days(self) -> frozenset[date]:
        """Those whose prepaid fees have changed. They are built together, or a fee's parts would not add up to it."""
        now, built = self.inputs.fingerprints, self.ledger.built
        changed = (day for day in self.days if now.get(day, {}).get(FEES) != built.get(day, {}).get(FEES))
        return frozenset({*changed, *self.ledger.attempted_terms})

    @cached_property
    def uncompared_days(self) -> frozenset[date]:
        """Those of closed months that these tables have not met yet, as after a restore. Any run takes them along.

        Otherwise a closed month would count as gone, and all of it would come back as an adjustment.
        """
        built = self.ledger.built if self.is_built else {}
        months = {
            close.month for day, close in self.inputs.close_days.items() if built.get(day, {}).get(CLOSE) != close.id
        }
        return frozenset(day for day in self.days if day.replace(day=1) in months and day not in self.ledger.blocked)

    @property
    def needs_everything(self) -> bool:
        return not self.is_built or self.ledger.models != self.inputs.models

    @property
    def has_other_dimensions(self) -> bool:
        return self.ledger.is_changing_dimensions or self.ledger.dimensions != self.inputs.dimensions

    @cached_property
    def outdated_nodes(self) -> set[Node]:
        """Those that hold or check past days in a form that is no longer today's, and all that read them.

        They are made anew, with every day. All depend on the models; the dimensions start at attribution.
        """
        manifest = self.inputs.manifest
        if self.needs_everything:
            return set(manifest.nodes.values())
        return manifest.dimension_nodes if self.has_other_dimensions else set()

    @cached_property
    def edited_configuration(self) -> set[Node]:
        edited = {name for name, now in self.inputs.configuration.items() if self.ledger.configuration.get(name) != now}
        return {node for node in self.inputs.manifest.sources if node.dataset == RAW and node.name in edited}

    @cached_property
    def edited_models(self) -> set[Node]:
        """Of those that no past day depends on."""
        made, nodes = self.ledger.other_models, self.inputs.manifest.nodes
        return {nodes[id_] for id_, version in self.inputs.other_models.items() if made.get(id_) != version}

    @property
    def own_tables(self) -> set[tuple[str, str]]:
        return {(node.dataset, node.table_name) for node in self.inputs.manifest.tables if not node.is_shipped}

    @property
    def removed_tables(self) -> set[tuple[str, str]]:
        return self.ledger.own_tables - {(node.dataset, node.table_name) for node in self.inputs.manifest.tables}

    @property
    def has_removed_models(self) -> bool:
        return bool(self.removed_tables or self.ledger.other_models.keys() - self.inputs.other_models.keys())

    @property
    def was_damaged(self) -> bool:
        """Whether the History check has found days that are not built again yet."""
        return bool(self.ledger.findings.get(HISTORY) and self.ledger.unpublished)

    @property
    def has_edits(self) -> bool:
        """Whether a build is due even if no day is out of date."""
        return bool(self.outdated_nodes or self.edited_configuration or self.edited_models or self.has_removed_models)

    def needs_raw(self, day: date) -> bool:
        reasons = self.days.get(day, ())
        return (
            self.needs_everything or self.ledger.attempted.get(day) or not {NOT_BUILT, *READS_RAW}.isdisjoint(reasons)
        )

    def signature(self, day: date | None) -> str:
        """Everything that could turn a failure into a success."""
        fingerprint = self.inputs.fingerprints.get(day, {}) if day else {}
        return digest([self._common_signature, *fingerprint.values()])

    def is_blocked(self, day: date) -> bool:
        """Whether a check blocked it with these very inputs."""
        return self.ledger.blocked.get(day) == self.signature(day)

    @property
    def is_wholly_blocked(self) -> bool:
        return self.ledger.blocked_whatever_the_days == self.whole_signature

    @property
    def whole_signature(self) -> str:
        return digest([self._common_signature, *self.inputs.deliveries.values()])

    @cached_property
    def _common_signature(self) -> str:
        inputs = self.inputs
        return digest(
            [inputs.models, *inputs.dimensions, *inputs.other_models.values(), *inputs.configuration.values()]
        )

    def _reasons(self, day: date) -> list[str]:
        inputs, ledger = self.inputs, self.ledger
        if day not in ledger.built or not self.is_built:
            return [NOT_BUILT]
        if day not in inputs.fingerprints:
            return [DELIVERIES] if ledger.built[day].get(DELIVERIES) else [FEES]
        now, built = inputs.fingerprints[day], ledger.built[day]
        changed = [part for part in now | built if now.get(part) != built.get(part)]
        changed += [DIMENSIONS] * self.has_other_dimensions
        return changed + [MODELS] * (ledger.models != inputs.models) + [UNFINISHED] * (day in ledger.attempted)
