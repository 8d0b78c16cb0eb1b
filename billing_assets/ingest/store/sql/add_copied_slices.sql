-- Adds the slices of existing tables to `winning_slices`. Reads `copied_slices`, `pieces` and `kinds`.
-- Only the order of the settings decides, so the result does not depend on when anything was read or loaded.

create or replace temp table winning_slices as
with from_tables as (
    select
        copied_slices.* exclude (variant),
        pieces.raw_table,
        pieces.delivery_id,
        pieces.precedence,
        kinds.role,
        -- A table spans years, in which a discount may start or end. One bill in it is what a delivery would be.
        coalesce(
            kinds.variants[min(list_position(kinds.variants, copied_slices.variant)) over (
                partition by pieces.precedence, payer_account_id, billing_period
            )],
            pieces.usual_variant
        ) as variant
    from copied_slices
    inner join pieces using (part_id)
    inner join kinds using (raw_table)
),

offered as (
    -- A piece is copied whole under a new part id, so it is the content that says whether a day changed.
    select
        *,
        md5_number_lower(to_json((source_file, usage_date, scope, variant, row_digest::text, loaded_at))) as identity
    from from_tables
    union all by name
    select *, (select count(*) from pieces) as precedence from winning_slices
),

-- What the first source to have it takes whole, on one day.
claims as (
    select
        offered.*,
        kinds.batch_spans_accounts,
        case
            when bool_or(account_id = getvariable('all_accounts')) over (partition by raw_table, vendor)
                then concat_ws('|', vendor, billing_period)
            -- A table may hold only the late batches of a day.
            when kinds.restates_days or kinds.batch_spans_accounts then scope
            -- Two jobs that take snapshots need not give a charge the same id.
            else concat_ws('|', account_id, billing_period)
        end as claim,
        if(kinds.has_lanes or kinds.batch_spans_accounts, coalesce(variant, ''), '') as lane
    from offered
    inner join kinds using (raw_table)
),

firsts as (
    select
        *,
        (raw_table, payer_account_id, account_id, billing_period, usage_date) as account_day
    from claims
    qualify precedence = min(precedence) over (partition by raw_table, claim, usage_date, lane)
),

-- Batches of different exports cannot be matched, so an account's day comes from the one with the most rows.
thinner_exports as (
    select account_day, lane
    from firsts
    where batch_spans_accounts
    group by account_day, lane
    qualify
        row_number() over (partition by account_day order by sum(row_count) desc, min(precedence), lane) > 1
        and min(min(precedence)) over (partition by account_day) < (select count(*) from pieces)
),

unbeaten as (
    select firsts.* exclude (precedence, batch_spans_accounts, claim, lane, account_day)
    from firsts
    anti join thinner_exports using (account_day, lane)
)

select slices.*
from unbeaten as slices
anti join (select distinct vendor, lower(account_id) as account_id, usage_date from unbeaten where role = 'native') as native
    on slices.role = 'focus'
    and slices.vendor = native.vendor
    and lower(slices.account_id) = native.account_id
    and slices.usage_date = native.usage_date;

delete from winners
where content is not null and not exists (
    from winning_slices as slices
    where
        slices.delivery is not null
        and (slices.raw_table, slices.scope, slices.usage_date) = (winners.raw_table, winners.scope, winners.usage_date)
);
