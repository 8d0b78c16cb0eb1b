-- One row per line of the export. Credits are summed within the row: a join to them would repeat or drop its cost.
with lines as (
    {{ winning_rows('gcp_billing_raw') }}
)

select
    billing_account_id,
    project_id,
    project_name,
    service_description as service,
    sku_description as sku,
    location_region as region,
    location_zone as zone,
    subscription_instance_id,
    usage_start_time as usage_start,
    usage_end_time as usage_end,
    usage_date,
    invoice_month,
    export_time,
    usage_amount_in_pricing_units as usage_amount,
    usage_pricing_unit as usage_unit,
    cost_type,
    currency,
    currency_conversion_rate as units_per_usd,
    cost,
    cost_at_list,
    all_labels,
    source_file,
    source_row,
    delivery_id,
    loaded_at,
    coalesce(resource_global_name, resource_name) as resource_id,
    {{ sum_credits('credits') }} as credit_amount,
    {{ sum_credits('credits', type_prefix='COMMITTED_USAGE_DISCOUNT') }} as committed_use_credit_amount
from lines
