-- A month and the one before. @compared lists the days that both have, as "|day vendor|day vendor|".
with days as (
    select
        usage_date,
        vendor,
        strpos(@compared, concat('|', cast(usage_date as string), ' ', vendor, '|')) > 0 as is_compared
    from billing_marts.mart_vendor_days
    where usage_date between @first_day and @last_day
)

select
    costs.vendor,
    costs.org_unit_id,
    coalesce(costs.org_level3, costs.org_level2) as org_name,
    costs.app,
    costs.env,
    costs.ucm_service as service,
    costs.usage_date >= @month as is_current,
    days.is_compared,
    sum(costs.cost_usd) as cost_usd
from billing_marts.mart_superset_cost_overview as costs
inner join days on costs.usage_date = days.usage_date and costs.vendor = days.vendor
where costs.usage_date between @first_day and @last_day
group by costs.vendor, costs.org_unit_id, org_name, costs.app, costs.env, costs.ucm_service, is_current, days.is_compared
