-- What Azure bills, per day and currency. Written apart from int_azure_cost, so that each checks the other.
{% set kept = 'usage_date, variant, billing_currency, charge_type, pricing_model, reservation_id' %}

with lines as (
    {{ winning_rows('azure_cost_raw') }}
),

placed as (
    select
        {{ kept }},
        lower(coalesce(subscription_id, billing_account_id)) as account,
        {{ month_start('coalesce(billing_period_start_date, charge_date)') }} as period,
        coalesce(lower(resource_group), {{ find_group('lower(resource_id)', '/resourcegroups/([^/]+)') }}) as place,
        sum(cost) as cost
    from lines
    group by {{ kept }}, account, period, place
),

counted as (
    select
        *,
        count(case when variant = 'actual' then place end) over account_day > 0
        and count(case when variant = 'amortized' then place end) over account_day > 0 as both_name_groups
    from placed
    window account_day as (partition by usage_date, account, period)
),

compared as (
    select
        usage_date,
        billing_currency as currency,
        cost,
        variant,
        coalesce({{ fold_code('charge_type') }}, 'usage') as charge,
        coalesce({{ fold_code('pricing_model') }} in ('reservation', 'savingsplan'), reservation_id is not null)
            as has_commitment_price,
        reservation_id is not null as names_reservation,
        max(variant) over (
            partition by usage_date, account, period, case when both_name_groups then place end
        ) = 'amortized' as day_is_amortized
    from counted
)

select
    usage_date,
    'azure' as vendor,
    currency,
    sum(
        case
            when charge like 'unused%' then 0
            when variant = 'amortized' and charge = 'usage' and has_commitment_price then 0
            when charge in ('purchase', 'refund') and (has_commitment_price or names_reservation) then cost
            when variant = 'actual' and day_is_amortized then 0
            else cost
        end
    ) as raw_total
from compared
group by usage_date, currency
