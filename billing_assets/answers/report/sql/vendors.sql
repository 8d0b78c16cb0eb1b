select vendor, first_usage_date as first_date, data_through as last_date, newest_usage_date
from billing_marts.mart_vendor_progress
order by vendor
