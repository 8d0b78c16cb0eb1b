-- What the export bills, per day and currency. Written apart from int_gcp_cost, so that each checks the other.
with lines as (
    {{ winning_rows('gcp_billing_raw') }}
),

-- DuckDB would store a step that is read twice, before the run's days are applied to it.
credited_lines as (
    {{ winning_rows('gcp_billing_raw') }}
),

amounts as (
    select
        usage_date,
        currency,
        cost as amount
    from lines
    union all
    {{ each_credit('credited_lines', 'usage_date, currency', 'credits') }}
)

select
    usage_date,
    'gcp' as vendor,
    currency,
    sum(amount) as raw_total
from amounts
group by usage_date, currency
