-- The twin cells of two deliveries, or all their cells.
create or replace temp table contested as
select cells.source = $earlier as is_lost, cells.*, books.account_id
from cells
inner join books using (book)
where
    cells.source in ($later, $earlier) and cells.scope is not null
    and ($whole or cells.cell in (select cell from twin_cells where later = $later and earlier = $earlier))
