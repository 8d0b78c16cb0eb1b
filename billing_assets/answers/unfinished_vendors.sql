-- The vendors from which a month still expects data. One that has stalled may have no row in the month at all.
select vendor, data_through
from billing_marts.mart_vendor_progress
where
    vendor in (select vendor from billing_marts.fct_cost_monthly where usage_month = @month and is_month_in_progress)
    or (is_awaited and settled_through < last_day(@month))
order by vendor
