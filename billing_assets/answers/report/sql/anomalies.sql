select usage_date, vendor, account_id, service, kind, expected_usd, actual_usd, resource_id
from billing_marts.mart_cost_anomalies
where usage_date between @first_day and @last_day
order by abs(actual_usd - coalesce(expected_usd, 0)) desc, usage_date, vendor, account_id, service
