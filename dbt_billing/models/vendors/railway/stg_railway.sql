{% set price_of_quantity = divide_money(multiply_money('quantity', 'price_usd'), 'priced_per') %}

-- One row per measurement, service and day of the winning pulls, and one per billing cycle for its plan fee
-- and for its invoice.
with lines as (
    {{ winning_rows('railway_usage_raw') }}
),

-- A pull holds whole cycles, and those two rows look only at their own pull, whether the other days win or not.
-- So a day's cost never changes unless another pull wins that very day.
cycles as (
    select
        part_id,
        workspace_id,
        cycle_start,
        sum(case when measurement not in ('PLAN_FEE', 'INVOICE') then {{ price_of_quantity }} end) as usage_usd,
        sum(case when measurement = 'PLAN_FEE' then price_usd end) as fee_usd
    from {{ source('billing_raw', 'railway_usage_raw') }}
    group by part_id, workspace_id, cycle_start
)

select
    lines.usage_date,
    lines.cycle_start,
    lines.workspace_id,
    lines.project_id,
    lines.project_name,
    lines.service_id,
    lines.service_name,
    lines.environment_name,
    lines.measurement,
    lines.quantity,
    lines.source_file,
    lines.source_row,
    lines.delivery_id,
    lines.loaded_at,
    {{ price_of_quantity }} as priced_usd,
    coalesce(cycles.usage_usd, 0) as cycle_usage_usd,
    coalesce(cycles.fee_usd, 0) as cycle_fee_usd
from lines
left join cycles
    on
        lines.part_id = cycles.part_id
        and lines.workspace_id = cycles.workspace_id
        and lines.cycle_start = cycles.cycle_start
