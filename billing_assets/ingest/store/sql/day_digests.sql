-- Besides its own slices, a day depends on two facts about its whole month.
with amortized_periods as (
    select distinct raw_table, payer_account_id, billing_period from winning_slices where variant = 'amortized'
),

checked_months as (
    select vendor, billing_period, sum(identity) as identity
    from winning_slices
    where role = 'check'
    group by vendor, billing_period
)

select
    slices.usage_date,
    md5(concat_ws('|', sum(slices.identity), sum(checked_months.identity), sum(
        -- Whether a payer has amortized rows decides what its purchases are amortized to.
        case when amortized_periods.raw_table is not null then slices.identity else 0 end
    ))) as digest
from winning_slices as slices
left join checked_months using (vendor, billing_period)
left join amortized_periods
    on slices.raw_table = amortized_periods.raw_table
    and slices.billing_period = amortized_periods.billing_period
    and slices.payer_account_id is not distinct from amortized_periods.payer_account_id
group by slices.usage_date
order by slices.usage_date
