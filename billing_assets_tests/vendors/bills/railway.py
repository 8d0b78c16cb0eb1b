"""Workspaces with a plan of 20. One uses 1 + 2 + 0.15 and pays the plan, and one uses 25 and pays that.

Two more have an invoice: of 31 for a usage of 25, and of 24 for a usage of 5.
"""

from billing_assets_tests.vendors.bills import Bill, Total

_PULL = """\
workspace_id,cycle_start,usage_day,measurement,quantity,price_usd,priced_per,project_name,service_name,environment_name
quiet,2026-03-10,2026-03-10,PLAN_FEE,1,20,1,,,
quiet,2026-03-10,2026-03-10,CPU_USAGE,2160,20,43200,railway,web,production
quiet,2026-03-10,2026-03-11,MEMORY_USAGE_GB,8640,10,43200,,,
quiet,2026-03-10,2026-03-12,DISK_USAGE_GB,43200,0.15,43200,,,
busy,2026-03-01,2026-03-01,PLAN_FEE,1,20,1,,,
busy,2026-03-01,2026-03-12,NETWORK_TX_GB,500,0.05,1,,,
buckets,2026-03-01,2026-03-01,PLAN_FEE,1,20,1,,,
buckets,2026-03-01,2026-03-12,NETWORK_TX_GB,500,0.05,1,,,
buckets,2026-03-01,2026-03-31,INVOICE,1,31,1,railway-rest,,
taxed,2026-03-01,2026-03-01,PLAN_FEE,1,20,1,,,
taxed,2026-03-01,2026-03-31,NETWORK_TX_GB,100,0.05,1,,,
taxed,2026-03-01,2026-03-31,INVOICE,1,24,1,,,
"""

BILL = Bill(
    files={"pull.csv": _PULL},
    totals=(
        Total("railway", "quiet", "USD", 4, 20, 20, 0, 20, 20, 20, 20),
        Total("railway", "busy", "USD", 2, 25, 25, 0, 25, 25, 25, 25),
        Total("railway", "buckets", "USD", 3, 31, 31, 0, 31, 31, 31, 31),
        Total("railway", "taxed", "USD", 3, 24, 24, 0, 24, 24, 24, 24),
    ),
    lines={
        "railway/web": {"service": "CPU", "cost_net": 1, "usage_unit": "vCPU-minutes", "env": "prod"},
        "railway-rest": {"service": "Rest of invoice", "cost_net": 6, "charge_type": "adjustment"},
    },
)
