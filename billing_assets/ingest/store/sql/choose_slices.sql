-- Turns first places into the slices that count. Reads `ranked`, and `previous_slices` as of the last commit.

create or replace temp table first_places as
with unbeaten as (
    select delivery, raw_table, scope, usage_date, any_value(content) as content, max(lane) filter (is_own_lane) as lane
    from ranked
    group by delivery, raw_table, scope, usage_date
    having max(place) = 1
)

-- Deliveries that tie say the same thing.
select min(delivery) as delivery, raw_table, scope, usage_date, arg_min_null(content, delivery) as content
from unbeaten
group by raw_table, scope, usage_date, lane;

create or replace temp table winners as
with scopes as (
    select distinct deliveries.raw_table, scope, vendor, lower(account_id) as account_id, billing_period
    from contents
    inner join deliveries using (delivery)
),

placed as (
    select first_places.*, scopes.vendor, scopes.account_id, scopes.billing_period, deliveries.role
    from first_places
    inner join scopes using (raw_table, scope)
    inner join deliveries using (delivery)
),

-- A native export takes an account's day by having rows on it, or by leaving it empty in the same billing period.
yielding as (
    select focus.scope, focus.usage_date
    from placed as focus
    inner join placed as native using (vendor, account_id, usage_date)
    where
        focus.role = 'focus' and native.role = 'native'
        and (native.content is not null or native.billing_period = focus.billing_period)
)

select delivery, raw_table, scope, usage_date, content
from placed
anti join yielding on placed.role = 'focus' and placed.scope = yielding.scope and placed.usage_date = yielding.usage_date;

create or replace temp table winning_slices as
-- Rows that were delivered again unchanged keep their source, so that their day is not built again.
with unchanged as (
    select distinct deliveries.delivery, deliveries.raw_table, deliveries.variant, scope, usage_date, contents.content
    from previous_slices
    inner join deliveries using (delivery_id)
    inner join contents using (delivery, scope, usage_date)
    where deliveries.may_stay_source
),

sources as (
    select coalesce(unchanged.delivery, winners.delivery) as delivery, winners.scope, winners.usage_date
    from winners
    inner join deliveries using (delivery)
    left join unchanged
        on winners.raw_table = unchanged.raw_table
        and winners.scope = unchanged.scope
        and winners.usage_date = unchanged.usage_date
        and winners.content = unchanged.content
        and deliveries.variant is not distinct from unchanged.variant
),

delivered as (
    select members.delivery, members.source_file, members.revision, part_slices.* exclude (variant)
    from members
    inner join part_slices using (part_id)
)

select
    delivered.*,
    deliveries.raw_table,
    deliveries.variant,
    deliveries.delivery_id,
    deliveries.loaded_at,
    deliveries.role,
    md5_number_lower(to_json((part_id, revision, usage_date, scope, deliveries.variant, delivery_id, loaded_at))) as identity
from sources
inner join delivered using (delivery, scope, usage_date)
inner join deliveries using (delivery);
