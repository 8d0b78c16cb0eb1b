select
    this_month.app,
    this_month.metric,
    this_month.quantity,
    this_month.cost_usd,
    this_month.unit_cost_usd,
    last_month.unit_cost_usd as previous_unit_cost_usd
from billing_marts.mart_unit_cost as this_month
left join billing_marts.mart_unit_cost as last_month
    on this_month.app = last_month.app and this_month.metric = last_month.metric and last_month.usage_month = @first_day
where this_month.usage_month = @month
order by this_month.app, this_month.metric
