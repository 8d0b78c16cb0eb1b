-- Charges only, so that a credit cannot hide unowned spend. Every row carries the month's totals.
with items as (
    select
        vendor,
        account_id,
        ucm_service as service,
        resource_id,
        sum(case when is_unattributed then cost_usd else 0 end) as unowned_usd,
        sum(cost_usd) as charges_usd
    from billing_marts.mart_superset_cost_overview
    where usage_date between @month and @last_day and cost_usd > 0
    group by vendor, account_id, ucm_service, resource_id
)

select
    vendor,
    account_id,
    service,
    resource_id,
    unowned_usd,
    sum(unowned_usd) over () as all_unowned_usd,
    sum(charges_usd) over () as all_charges_usd,
    sum(case when unowned_usd > 0 then 1 else 0 end) over () as item_count
from items
order by unowned_usd desc, vendor, account_id, service, resource_id nulls last
limit 10
