-- The cells that some sources lose to one, and those that it puts in their place.
create or replace temp table contested as
with lost as (
    select cells.*, losses.reason
    from losses
    inner join cells using (cell)
    inner join sources as own on losses.source = own.source
    where losses.winner = $winner and losses.source in (select unnest($losers)) and (own.is_new or losses.is_fresh)
),

offered as (
    from cells where source = $winner and scope is not null
),

gained as (
    select offered.cell
    from offered
    inner join related_books using (book)
    inner join lost on related_books.other_book = lost.book and offered.usage_date = lost.usage_date
    where
        lost.reason = 'fuller'
        or if(lost.is_batch and offered.is_batch, lost.scope = offered.scope, lost.billing_period = offered.billing_period)
    union
    select cell from offered semi join (from lost where reason = 'next run') using (usage_date)
    union
    select cell from offered semi join (from lost where reason = 'correction') using (billing_period)
)

select sides.*, books.account_id
from (
    select true as is_lost, * exclude (reason) from lost where scope is not null
    union all
    select false, * from offered semi join gained using (cell)
) as sides
inner join books using (book)
