-- Besides its own slices, a day depends on two facts about its whole month: what checks it, and what reprices it.
with repriced_periods as (
    select distinct raw_table, payer_account_id, billing_period from winning_slices where reprices_period
),

checked_months as (
    select vendor, billing_period, sum(identity) as identity
    from winning_slices
    where only_checks
    group by vendor, billing_period
)

select
    slices.usage_date,
    md5(concat_ws('|', sum(slices.identity), sum(checked_months.identity), sum(
        case when repriced_periods.raw_table is not null then slices.identity else 0 end
    ))) as digest
from winning_slices as slices
left join checked_months using (vendor, billing_period)
left join repriced_periods
    on slices.raw_table = repriced_periods.raw_table
    and slices.billing_period = repriced_periods.billing_period
    and slices.payer_account_id is not distinct from repriced_periods.payer_account_id
group by slices.usage_date
order by slices.usage_date
