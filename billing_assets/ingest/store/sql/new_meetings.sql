-- One row for each source and one that it takes cells from, where that is news. The columns are those of Meeting.
select
    losses.winner,
    losses.source as loser,
    -- A tie is among first places only.
    if(bool_or(losses.reason = 'tie'), 'tie', max(losses.reason)) as reason,
    own.own_lane as lane,
    bool_or(cells.is_batch) as is_batch,
    bool_or(own.takes_snapshots or theirs.takes_snapshots) as takes_snapshots,
    bool_or(cells.content = kept.content) is true as shares_a_slice,
    min(cells.usage_date) filter (
        if(cells.scope is null, claims.has_rows, cells.content is distinct from kept.content)
    ) as first_difference,
    coalesce(sum(cells.positive_cost), 0) as positive_cost,
    coalesce(sum(cells.positive_cost) filter (cells.content is distinct from kept.content), 0) as changed_cost
from losses
inner join cells using (cell)
inner join sources as own on losses.source = own.source
inner join sources as theirs on losses.winner = theirs.source
left join cells as kept
    on losses.winner = kept.source and cells.scope = kept.scope and cells.usage_date = kept.usage_date
left join claims
    on losses.winner = claims.source
    and (cells.book, cells.billing_period, cells.usage_date) = (claims.book, claims.billing_period, claims.usage_date)
where
    (own.competes or own.successor is not null)
    and (own.is_new or (own.was_current and losses.is_fresh))
    and not (own.is_table and theirs.is_table)
group by losses.winner, losses.source, own.own_lane
having count(cells.scope) > 0 or first_difference is not null
order by losses.winner, losses.source
