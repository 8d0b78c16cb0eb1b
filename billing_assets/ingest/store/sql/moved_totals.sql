-- The billing periods whose total differs from that of the last commit. The columns are those of MovedTotal.
with stored as (
    from part_slices union all by name from copied_slices
),

before as (
    select stored.* exclude (variant), previous.raw_table, previous.variant
    from previous_slices as previous
    inner join stored using (part_id, usage_date, scope)
    union all by name
    -- An upgrade may have cut a scope into finer ones, which start as it does.
    select stored.* exclude (variant), previous.raw_table, previous.variant
    from (from previous_slices where $is_upgrade) as previous
    inner join stored using (part_id, usage_date, account_id, billing_period)
    where starts_with(stored.scope, previous.scope || '|')
),

sides as (
    select true as is_before, * from before
    union all by name
    select false as is_before, * exclude (only_checks, takes_snapshots, reprices_period) from winning_slices
),

counted as (
    select sides.*, if(kinds.has_lanes, nullif(sides.variant, kinds.default_variant), null) as lane
    from sides
    inner join kinds using (raw_table)
    -- An upgrade gives the copies of tables new ids, so they cannot be compared.
    where not kinds.only_checks and not ($is_upgrade and part_id not in (select part_id from part_slices))
    qualify
        not kinds.takes_snapshots or reported_at = max(reported_at) over (
            partition by is_before, usage_date, if(kinds.takes_snapshots, regexp_replace(scope, '[^|]*$', ''), '')
        )
)

select
    vendor,
    lane,
    billing_period,
    currency,
    coalesce(sum(cost) filter (is_before), 0) as before,
    coalesce(sum(cost) filter (not is_before), 0) as after
from counted
where currency is not null
group by all
having before <> after
order by all
