-- One row per line that counts. The actual and the amortized dataset tell of the same usage, so a resource group's
-- day comes from one: amortized where it has that day. Commitment purchases and refunds are only in the actual one.
with lines as (
    {{ winning_rows('azure_cost_raw') }}
),

amortized_periods as (
    select distinct
        billing_period,
        coalesce(payer_account_id, account_id) as payer
    from {{ source('billing_raw', 'winning_slices') }}
    where raw_table = 'azure_cost_raw' and variant = 'amortized'
),

-- An export can be of one resource group, a slice's division. Where a dataset names none, whole subscriptions are
-- compared.
grouped_slices as (
    select
        *,
        case
            when
                min(case when division is not null then variant end) over account_day
                != max(case when division is not null then variant end) over account_day
                then division
        end as compared_group
    from {{ source('billing_raw', 'winning_slices') }}
    where raw_table = 'azure_cost_raw'
    window account_day as (partition by usage_date, account_id, billing_period)
),

preferences as (
    select
        part_id,
        usage_date,
        scope,
        max(variant) over (partition by usage_date, account_id, billing_period, compared_group) as preferred_variant
    from grouped_slices
),

coded as (
    select
        *,
        lower(coalesce(billing_account_id, subscription_id, 'unknown')) as payer,
        {{ month_start('coalesce(billing_period_start_date, charge_date)') }} as billing_period,
        coalesce({{ fold_code('charge_type') }}, 'usage') as charge_code,
        coalesce({{ fold_code('pricing_model') }}, '') as pricing_code
    from lines
),

flagged as (
    select
        *,
        pricing_code in ('reservation', 'savingsplan')
        or starts_with(charge_code, 'unused')
        -- Older files have no pricing model.
        or (reservation_id is not null and (pricing_code = '' or charge_code != 'usage')) as is_committed
    from coded
)

select
    flagged.variant as dataset,
    flagged.billing_profile_name,
    flagged.invoice_section_name,
    flagged.invoice_id,
    flagged.subscription_name,
    flagged.provider,
    flagged.publisher_name,
    flagged.billing_period,
    flagged.usage_date,
    flagged.product_name,
    flagged.meter_category,
    flagged.meter_name,
    flagged.charge_type,
    flagged.charge_code,
    flagged.pricing_model,
    flagged.pricing_code,
    flagged.is_committed,
    flagged.quantity,
    flagged.unit_of_measure,
    flagged.billing_currency as currency,
    flagged.cost,
    flagged.payg_price,
    flagged.payg_cost_in_billing_currency as payg_cost,
    flagged.payg_cost_in_usd,
    flagged.tags,
    flagged.source_file,
    flagged.source_row,
    flagged.delivery_id,
    flagged.loaded_at,
    {{ stated_usd('flagged.cost', 'flagged.cost_in_usd') }} as cost_in_usd,
    -- Azure ignores case in ids, and varies it from row to row.
    lower(flagged.billing_account_id) as billing_account_id,
    lower(flagged.subscription_id) as subscription_id,
    lower(flagged.tenant_id) as tenant_id,
    lower(flagged.resource_id) as resource_id,
    lower(flagged.resource_group) as resource_group,
    lower(flagged.resource_location) as region,
    lower(coalesce(flagged.reservation_id, flagged.benefit_id)) as benefit_id,
    amortized_periods.payer is not null as period_is_amortized
from flagged
inner join preferences
    on
        flagged.part_id = preferences.part_id
        and flagged.usage_date = preferences.usage_date
        and flagged.scope = preferences.scope
left join amortized_periods
    on flagged.payer = amortized_periods.payer and flagged.billing_period = amortized_periods.billing_period
where
    flagged.variant = preferences.preferred_variant
    or (flagged.is_committed and flagged.charge_code in ('purchase', 'refund'))
