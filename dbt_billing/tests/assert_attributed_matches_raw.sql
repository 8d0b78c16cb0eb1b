{{ returns_findings() }}

select {{ finding(
    'differs', subject='currency', actual='attributed_total', expected='raw_total', is_blocking="status != 'ok'"
) }}
from {{ ref('cost_reconciliation_daily') }}
cross join {{ source('billing_raw', 'config_settings') }}
where {{ partition_filter() }} and (status != 'ok' or abs(delta) > reconciliation_floor)
-- depends_on: {{ ref('fact_cost_attributed') }}
