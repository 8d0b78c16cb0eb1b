-- Puts deliveries and copies of tables into one shape. Reads `deliveries`, `members`, `part_slices`, `pieces`,
-- `copied_slices`, `kinds` and `details`.

create or replace temp table table_slices as
select
    copied_slices.* exclude (variant),
    pieces.raw_table,
    pieces.delivery_id,
    pieces.precedence,
    -- A table spans years, in which a discount may start or end. One bill in it is what a delivery would be.
    coalesce(
        kinds.variants[min(list_position(kinds.variants, copied_slices.variant)) over (
            partition by pieces.precedence, payer_account_id, billing_period
        )],
        pieces.usual_variant
    ) as variant
from copied_slices
inner join pieces using (part_id)
inner join kinds using (raw_table);

-- A source is a delivery, or a table's rows of one variant. Tables have the numbers below 0.
create or replace temp table sources as
with listed as (
    from deliveries
    union all by name
    select
        -row_number() over (order by precedence, raw_table, variant) as source,
        raw_table,
        variant,
        precedence,
        true as competes,
        true as is_involved,
        false as is_new,
        true as was_current
    from (select distinct precedence, raw_table, variant from table_slices)
)

select
    listed.* exclude (variant),
    kinds.* exclude (raw_table, detail),
    listed.source < 0 as is_table,
    coalesce(listed.variant, kinds.default_variant) as variant,
    -- Variants that win separately each have a lane. A delivery that could be any of them runs in all.
    if(kinds.has_lanes, listed.variant, null) as lane,
    if(kinds.has_lanes, coalesce(listed.variant, kinds.default_variant), '') as own_lane,
    coalesce(details.detail, kinds.detail) - if(listed.is_extract, 0.5, 0) as detail
from listed
inner join kinds using (raw_table)
left join details using (raw_table, variant);

create or replace temp table slices as
select
    sources.source,
    sources.delivery_id,
    sources.loaded_at,
    members.source_file,
    members.revision,
    part_slices.* exclude (variant)
from members
inner join sources using (source)
inner join part_slices using (part_id)
union all by name
select sources.source, table_slices.* exclude (raw_table, precedence, variant)
from table_slices
inner join sources
    on sources.is_table
    and table_slices.precedence = sources.precedence
    and table_slices.raw_table = sources.raw_table
    and coalesce(table_slices.variant, sources.default_variant) is not distinct from sources.variant;

-- Parts of one delivery add up, so it does not matter which of them holds a row.
create or replace temp table contents as
with summed as (
    select
        source,
        scope,
        usage_date,
        any_value(vendor) as vendor,
        lower(any_value(account_id)) as account_id,
        lower(max(payer_account_id)) as payer,
        any_value(billing_period) as billing_period,
        max(branch) as branch,
        any_value(division) as division,
        bool_and(is_batch) as is_batch,
        max(reported_at) as reported_at,
        bool_and(lacks_account) as lacks_account,
        any_value(currency) as currency,
        sum(row_count) as row_count,
        sum(cost) as cost,
        sum(positive_cost) as positive_cost,
        hash(sum(row_count), sum(row_digest)) as content
    from slices
    where source in (select source from sources where is_involved)
    group by source, scope, usage_date
)

select
    summed.* replace (
        if(sources.repeats_accounts, getvariable('all_accounts'), account_id) as account_id,
        if(sources.repeats_accounts and not sources.is_typed, null, branch) as branch,
        if(sources.repeats_accounts, false, coalesce(is_batch, sources.only_appends)) as is_batch,
        -- Null is left for sources that name no division at all.
        if(count(division) over (partition by source) > 0, coalesce(division, ''), null) as division
    ),
    sources.raw_table
from summed
inner join sources using (source);
