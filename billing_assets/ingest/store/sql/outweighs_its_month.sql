-- Has a row if the source's one day counts, and costs over twice as much as any of the later days that others give
-- for its accounts and month. It takes two such days to tell, and one of the sources must be new.
with counting as (
    select cells.*, sources.is_new
    from cells
    anti join losses using (cell)
    inner join sources using (source)
    where cells.scope is not null and sources.competes
),

own as (
    from counting where source = $source
),

later_days as (
    select sum(positive_cost) as cost, bool_or(is_new) as is_new
    from counting
    semi join own using (scope)
    where source <> $source
    group by usage_date
)

select 1
from later_days
having
    count(*) > 1
    and (select sum(positive_cost) from own) > 2 * max(cost)
    and (bool_or(is_new) or (select bool_or(is_new) from own))
