-- Typed files whose rows count beside an export of the same vendor and month. They may or may not be other charges.
with counting as (
    select distinct source, vendor, billing_period, is_typed
    from winning_slices
    inner join (select source, is_typed from sources where not only_checks) using (source)
)

select typed.source, list_sort(list(distinct typed.vendor || ' in ' || strftime(typed.billing_period, '%Y-%m')))
from counting as typed
semi join (from counting where not is_typed) using (vendor, billing_period)
where typed.is_typed and typed.source >= 0
group by typed.source
