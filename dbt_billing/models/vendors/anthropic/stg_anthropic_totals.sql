-- What the reports bill, per day and currency. Written apart from stg_anthropic, so that each checks the other.
with lines as (
    {{ winning_rows('anthropic_cost_raw') }}
)

select
    usage_date,
    'anthropic' as vendor,
    currency,
    coalesce(sum({{ divide_money('amount_cents', '100') }}), 0) + coalesce(sum(cost_usd), 0) as raw_total
from lines
group by usage_date, currency
