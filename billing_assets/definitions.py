"""The Dagster definitions of the workspace in $BILLING_HOME, else the current folder."""

from billing_assets.defs.assembly import all_definitions
from billing_assets.workspace.folder import Workspace

defs = all_definitions(Workspace.at())
