select
    vendor,
    min(usage_date) as first_date,
    max(last_usage_date) as last_date
from billing_marts.mart_vendor_days
group by vendor
order by vendor
