"""dbt's exposures, such as dashboards, as the assets downstream of the marts."""

import dagster as dg

from billing_assets.build.manifest import Manifest, Node
from billing_assets.defs.translator import asset_key


def exposure_assets(manifest: Manifest) -> list[dg.AssetSpec]:
    nodes = manifest.document["nodes"]
    return [
        dg.AssetSpec(
            ["exposures", exposure["name"]],
            description=exposure["description"] or exposure["label"],
            deps=[asset_key(Node(nodes[parent])) for parent in exposure["depends_on"]["nodes"] if parent in nodes],
            group_name="exposures",
            kinds={exposure["type"]},
            metadata={"url": dg.MetadataValue.url(exposure["url"])} if exposure["url"] else None,
        )
        for exposure in manifest.document["exposures"].values()
    ]
