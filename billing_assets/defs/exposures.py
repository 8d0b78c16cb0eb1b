"""dbt's exposures, such as dashboards, as the assets downstream of the marts."""

import dagster as dg

from billing_assets.defs.asset_graph import AssetGraph
from billing_assets.defs.translator import asset_key


def exposure_assets(graph: AssetGraph) -> list[dg.AssetSpec]:
    return [
        dg.AssetSpec(
            ["exposures", exposure["name"]],
            description=exposure["description"] or exposure["label"],
            deps=[asset_key(node) for node in graph.tables if node.id in exposure["depends_on"]["nodes"]],
            group_name="exposures",
            kinds={exposure["type"]},
            metadata={"url": dg.MetadataValue.url(exposure["url"])} if exposure["url"] else None,
        )
        for exposure in graph.manifest.document["exposures"].values()
    ]
