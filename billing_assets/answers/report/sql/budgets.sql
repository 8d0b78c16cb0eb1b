select budget_id, budget_usd, actual_usd, forecast_usd, status
from billing_marts.mart_budget_status
where usage_month = @month
order by case status when 'over' then 1 when 'at_risk' then 2 else 3 end, budget_usd desc, budget_id
