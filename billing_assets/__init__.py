"""Cloud and SaaS bills in one attributed, reconciled cost table."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd


def query(sql: str, home: Path | str | None = None) -> "pd.DataFrame":
    """A read-only query of the workspace at `home`, else $BILLING_HOME, else the current folder.

    Money stays exact, as Decimal.
    """
    import pandas as pd

    from billing_assets.warehouse import open_warehouse
    from billing_assets.workspace.folder import Workspace

    result = open_warehouse(Workspace.locate(Path(home) if home else None)).query(sql)
    return pd.DataFrame(result.rows, columns=result.columns)
