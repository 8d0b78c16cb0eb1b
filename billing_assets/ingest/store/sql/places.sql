-- Each delivery's best place. One that waits has none once later deliveries have taken all its days.
with best as (
    select
        cells.source,
        if(
            sources.competes,
            min(coalesce(losses.place, 1)),
            if(bool_and(coalesce(losses.latest_sequence > sources.sequence, false)), null, 1)
        ) as place
    from cells
    inner join sources using (source)
    left join losses using (cell)
    where not sources.is_table and sources.successor is null
    group by cells.source, sources.competes
),

dropped as (
    select source from best where place > $last_place
),

-- Dropping these would bring back a cell that only they beat.
holding_back as (
    select unnest(list(winner)) as source
    from beaten
    anti join dropped using (source)
    group by cell
    having bool_and(winner in (from dropped))
)

select source, if(source in (from holding_back), 1, place) from best where place is not null
