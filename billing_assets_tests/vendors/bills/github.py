"""8 less 3 from the API; from the CSV, 4 less 1, and seats of 19 with no repository and no net amount."""

import json

from billing_assets_tests.vendors.bills import Bill, Total

_REPORT = """\
{"usageItems": [{"date": "2026-03-01T00:00:00Z", "product": "Actions", "sku": "Actions Linux", "quantity": 1000,
  "unitType": "minutes", "grossAmount": 8, "discountAmount": 3, "netAmount": 5,
  "organizationName": "Octo", "repositoryName": "Octo/Web"}]}
"""
_CSV = """\
date,product,sku,gross_amount,discount_amount,net_amount,organization,repository,cost_center_name
2026-03-02,actions,actions_linux,4,1,3,octo,api,
2026-03-02,copilot,copilot_for_business,19,0,,OCTO,,tools
"""
_CSV_OF_2025 = """\
formatted_date,product,sku,gross_amount,discount_amount,net_amount,organization,repository_name
2026-03-03,actions,actions_linux,2,0,2,octo-old,site
"""
_SKUS = {
    "Copilot Business": "copilot_for_business",
    "Copilot Premium Request": "copilot_premium_request",
    "Actions macOS 3-core": "actions_macos",
    "Actions Linux 4-core": "actions_linux_4_core",
    "Codespaces compute 16-core": "codespaces_compute_d16",
    "Packages data transfer": "packages_bandwidth",
    "Git LFS storage": "git_lfs_storage",
}
_NAMED = [
    {"date": "2026-03-04", "sku": name, "netAmount": 1, "organizationName": "skus", "repositoryName": sku}
    for name, sku in _SKUS.items()
]

BILL = Bill(
    files={
        "usage.json": _REPORT,
        "usage.csv": _CSV,
        "2025.csv": _CSV_OF_2025,
        "skus.json": json.dumps({"usageItems": _NAMED}),
    },
    totals=(
        Total("github", "octo", "USD", 3, 31, 27, 0, 27, 27, 27, 27),
        Total("github", "octo-old", "USD", 1, 2, 2, 0, 2, 2, 2, 2),
        Total("github", "skus", "USD", 7, None, 7, 0, 7, 7, 7, 7),
    ),
    lines={
        "octo/web": {"service": "actions", "sku": "actions_linux", "usage_amount": 1000, "cost_net": 5},
        "octo/api": {"service": "actions", "sku": "actions_linux", "cost_net": 3},
        "octo-old/site": {"usage_date": "2026-03-03"},
        **{f"skus/{sku}": {"sku": sku} for sku in _SKUS.values()},
    },
)
