-- Ranks the deliveries that speak for each scope and day. Reads `deliveries`, `members` and `part_slices`.

-- Parts of one delivery add up, so it does not matter which of them holds a row.
create or replace temp table contents as
select
    members.delivery,
    part_slices.scope,
    part_slices.usage_date,
    any_value(part_slices.vendor) as vendor,
    any_value(part_slices.account_id) as account_id,
    any_value(part_slices.billing_period) as billing_period,
    hash(sum(part_slices.row_count), sum(part_slices.row_digest)) as content
from members
inner join part_slices using (part_id)
group by members.delivery, part_slices.scope, part_slices.usage_date;

create or replace temp table ranked as
with held as (
    select distinct contents.delivery, deliveries.raw_table, scope, vendor, account_id, billing_period
    from contents
    inner join deliveries using (delivery)
    where deliveries.competes and deliveries.restates_days
),

scopes as (
    select distinct raw_table, scope, vendor, account_id, billing_period from held
),

-- A pull speaks for every account that it asked about, with rows or without.
spoken_for as (
    select delivery, scope from held
    union
    select deliveries.delivery, scopes.scope
    from deliveries
    inner join scopes on deliveries.raw_table = scopes.raw_table and deliveries.covered_vendor = scopes.vendor
    where deliveries.competes and coalesce(lower(deliveries.covered_account) = lower(scopes.account_id), true)
    union
    -- Rows for all accounts and rows for one of them tell of the same money.
    select held.delivery, scopes.scope
    from held
    inner join scopes using (raw_table, vendor, billing_period)
    where held.account_id = getvariable('all_accounts')
    union
    select held.delivery, scopes.scope
    from held
    inner join scopes using (raw_table, vendor, billing_period)
    where scopes.account_id = getvariable('all_accounts')
),

-- The days of each billing period, and any other day that has rows in it.
days as (
    select raw_table, scope, unnest(generate_series(billing_period, last_day(billing_period), interval 1 day))::date
        as usage_date
    from scopes
    union
    select deliveries.raw_table, contents.scope, contents.usage_date
    from contents
    inner join deliveries using (delivery)
    where deliveries.competes and deliveries.restates_days
),

batches as (
    select
        contents.delivery,
        deliveries.raw_table,
        contents.scope,
        contents.usage_date,
        if(deliveries.batch_spans_accounts, left(scope, -length(contents.account_id)), scope) as batch
    from contents
    inner join deliveries using (delivery)
    where deliveries.competes and not deliveries.restates_days
),

claims as (
    select spoken_for.delivery, spoken_for.scope, days.usage_date
    from spoken_for
    inner join deliveries using (delivery)
    inner join days on deliveries.raw_table = days.raw_table and spoken_for.scope = days.scope
    where days.usage_date between deliveries.first_day and deliveries.last_day
    union all
    -- A batch replaces itself whole, also in the accounts that it no longer has.
    select delivery, scope, usage_date
    from (select distinct delivery, raw_table, batch, usage_date from batches)
    inner join (select distinct raw_table, batch, usage_date, scope from batches) using (raw_table, batch, usage_date)
),

-- Variants that win separately each have a lane. A delivery that could be any of them runs in all.
candidates as (
    select
        claims.*,
        deliveries.raw_table,
        lanes.lane,
        lanes.is_own_lane,
        deliveries.standing,
        deliveries.exported_at,
        contents.content,
        max(deliveries.exported_at) over (
            partition by deliveries.raw_table, claims.scope, claims.usage_date, lanes.lane
        ) as latest_export
    from claims
    inner join deliveries using (delivery)
    inner join lanes using (delivery)
    left join contents using (delivery, scope, usage_date)
)

select
    delivery,
    raw_table,
    scope,
    usage_date,
    lane,
    is_own_lane,
    content,
    coalesce(exported_at = latest_export, false) as is_latest_export,
    -- Export times decide only between deliveries that both state one. So the latest of those meets the others.
    rank() over (
        partition by raw_table, scope, usage_date, lane
        order by coalesce(exported_at, latest_export) desc, standing desc
    ) as place
from candidates;
