-- One row per month, account, service and currency. It checks the daily charges and is never added to them.
with lines as (
    select
        *,
        coalesce(account_id, 'unknown') as known_account_id,
        coalesce(product_code, 'unknown') as service
    from {{ ref('stg_alibaba_monthly') }}
)

select
    usage_date as usage_month,
    known_account_id as account_id,
    service,
    currency,
    sum(list_amount) as cost_list,
    sum(amount_after_discount) as cost_unblended,
    -sum(coupons) as credits,
    sum(net_amount) as cost_net
from lines
group by usage_date, known_account_id, service, currency
