-- Finds every source that beats each cell. A cell that none beats counts. Reads `cells`, `claims` and `beside`.

create or replace temp table beaten as
with divisions as (
    select distinct source, billing_period, division from cells where division is not null
),

divided as (
    select source, if(count(distinct division) = 1, any_value(division), null) as only_division
    from divisions
    group by source
),

sharing_a_division as (
    select distinct one.source as winner, other.source
    from divisions as one
    inner join divisions as other using (billing_period, division)
),

reaching as (
    select
        cells.cell,
        cells.source,
        claims.source as winner,
        theirs.detail > own.detail as is_fuller,
        cells.is_batch
    from claims
    inner join related_books using (book)
    inner join cells on related_books.other_book = cells.book and claims.usage_date = cells.usage_date
    inner join sources as own on cells.source = own.source
    inner join sources as theirs on claims.source = theirs.source
    left join claims as own_day
        on cells.is_batch
        and (cells.source, cells.book, cells.billing_period, cells.usage_date)
        = (own_day.source, own_day.book, own_day.billing_period, own_day.usage_date)
    left join divided on claims.source = divided.source
    left join sharing_a_division as shared on claims.source = shared.winner and cells.source = shared.source
    where
        claims.source <> cells.source
        and theirs.detail >= own.detail
        -- An export of one resource group, or of wholly other ones, leaves the rest of the account alone.
        and (
            cells.division is null or divided.source is null
            or (
                shared.source is not null
                and (theirs.covered_vendor is not null or coalesce(divided.only_division = cells.division, true))
            )
        )
        and case
            when theirs.raw_table <> own.raw_table then
                theirs.detail > own.detail
                and not (own.is_typed or own.only_checks or theirs.only_checks)
                -- Two formats may cut the months differently. A late correction stands for no more than itself.
                and (
                    claims.billing_period = cells.billing_period
                    or (claims.has_rows and claims.billing_period <= claims.usage_date)
                )
            when claims.billing_period <> cells.billing_period or theirs.lane <> own.lane then false
            when not (claims.is_batch and cells.is_batch) then true
            -- Two jobs that take snapshots need not give a charge the same id.
            when own.takes_snapshots then theirs.detail > own.detail or theirs.precedence < own.precedence
            -- Two exports write the same charges at about the same time. A batch far from that is other money.
            else
                theirs.detail > own.detail
                and (
                    claims.cost = own_day.cost
                    or cells.reported_at between claims.first_reported_at - interval 1 day
                    and claims.last_reported_at + interval 1 day
                ) is not false
        end
    union
    -- A batch that arrives again.
    select cells.cell, cells.source, again.source, false, true
    from cells
    inner join cells as again using (scope, usage_date)
    inner join sources as own on cells.source = own.source
    inner join sources as theirs on again.source = theirs.source
    where
        cells.is_batch and again.is_batch and cells.source <> again.source
        and theirs.competes and theirs.raw_table = own.raw_table and theirs.detail = own.detail
),

rivals as (
    select
        reaching.*,
        own.own_lane = theirs.own_lane as has_same_lane,
        -- Export times decide only between deliveries that both state one. So the latest of those meets the others.
        greatest(
            max(theirs.exported_at) filter (not is_fuller) over (partition by cell), own.exported_at
        ) as latest_export,
        {
            'precedence': -own.precedence,
            'exported_at': if(is_batch, null, coalesce(own.exported_at, latest_export)),
            'standing': if(is_batch, own.batch_standing, own.standing)
        } as own_rank,
        {
            'precedence': -theirs.precedence,
            'exported_at': if(is_batch, null, coalesce(theirs.exported_at, latest_export)),
            'standing': if(is_batch, theirs.batch_standing, theirs.standing)
        } as rank,
        theirs.detail
    from reaching
    anti join beside using (source, winner)
    inner join sources as own using (source)
    inner join sources as theirs on reaching.winner = theirs.source
    where own.successor is null
),

wins as (
    select
        cell,
        source,
        winner,
        case when is_fuller then 'fuller' when rank = own_rank then 'tie' else 'newer' end as reason,
        row_number() over (partition by cell order by detail desc, rank desc, winner) as place
    from rivals
    where is_fuller or rank > own_rank or (rank = own_rank and has_same_lane and winner between 0 and source)
)

from wins
union all
select cell, source, winner, 'correction', -sources_of_winner.sequence
from cells
inner join corrections using (source, billing_period)
inner join (select source as winner, sequence from sources) as sources_of_winner using (winner)
union all
select cell, source, successor, 'next run', 0
from cells
inner join sources using (source)
where successor is not null;

-- Each beaten cell with the source that takes its place.
create or replace temp table losses as
select
    beaten.cell,
    beaten.source,
    arg_min(beaten.winner, beaten.place) as winner,
    arg_min(beaten.reason, beaten.place) as reason,
    count(distinct beaten.winner) + 1 as place,
    bool_and(winners.is_new or winners.is_table) as is_fresh,
    max(winners.sequence) as latest_sequence
from beaten
inner join sources as winners on beaten.winner = winners.source
group by beaten.cell, beaten.source;
