-- What the reports bill, per day. Written apart from stg_github, so that each checks the other.
with lines as (
    {{ winning_rows('github_usage_raw') }}
)

select
    usage_date,
    'github' as vendor,
    'USD' as currency,
    sum(coalesce(net_amount, gross_amount - discount_amount)) as raw_total
from lines
group by usage_date
