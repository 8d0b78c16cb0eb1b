-- Which days of which accounts each source speaks for. Reads `sources` and `contents`.

create or replace temp table covered_periods as
select
    source,
    raw_table,
    covered_vendor as vendor,
    coalesce(lower(covered_account), getvariable('all_accounts')) as account_id,
    null::varchar as payer,
    covered_branch as branch,
    unnest(generate_series(date_trunc('month', first_day), last_day, interval 1 month))::date as billing_period
from sources
where is_involved and covered_vendor is not null and not only_appends;

-- A book is one account's charges in one raw table and branch.
create or replace temp table books as
select row_number() over () as book, *
from (
    select raw_table, vendor, account_id, payer, branch from contents
    union
    select raw_table, vendor, account_id, payer, branch from covered_periods
);

-- The books that may tell of the same money, each with itself too.
create or replace temp table related_books as
with pairs as (
    select one, other from books as one inner join books as other using (vendor, account_id)
    union
    -- A marketplace's charges may stand under the seller's name.
    select one, other from books as one inner join books as other using (payer, account_id)
    where one.raw_table <> other.raw_table
    union
    select unnest([one, other]), unnest([other, one])
    from books as one
    inner join books as other using (vendor)
    where one.account_id = getvariable('all_accounts') and coalesce(one.payer = other.payer, true)
)

select one.book as book, other.book as other_book
from pairs
where one.raw_table <> other.raw_table or coalesce(one.branch = other.branch, true);

-- A cell is what a source says of one scope and day. With no scope, it says that the book's day is empty.
create or replace temp table cells as
with filled as (
    select books.book, contents.* exclude (raw_table, vendor, account_id, payer, branch, lacks_account)
    from contents
    inner join books
        on (contents.raw_table, contents.vendor, contents.account_id, contents.payer, contents.branch)
        is not distinct from (books.raw_table, books.vendor, books.account_id, books.payer, books.branch)
),

spoken_for as (
    select source, book, billing_period from filled where not is_batch
    union
    -- A pull speaks for every account that it asked about, with rows or without.
    select source, book, billing_period
    from covered_periods as covered
    inner join books
        on (covered.raw_table, covered.vendor, covered.account_id, covered.payer, covered.branch)
        is not distinct from (books.raw_table, books.vendor, books.account_id, books.payer, books.branch)
),

-- The days of each billing period, and any other day that has rows in it.
days as (
    select
        billing_period,
        unnest(generate_series(billing_period, last_day(billing_period), interval 1 day))::date as usage_date
    from (select distinct billing_period from spoken_for)
    union
    select billing_period, usage_date from filled
),

-- A table has no first and last day, and so leaves none empty.
empty as (
    select source, book, billing_period, usage_date, false as is_batch
    from spoken_for
    inner join sources using (source)
    inner join days using (billing_period)
    anti join filled using (source, book, billing_period, usage_date)
    where sources.competes and days.usage_date between sources.first_day and sources.last_day
)

select row_number() over () as cell, * from (from filled union all by name from empty);

-- The months of a typed file that a later version of it holds too.
create or replace temp table corrections as
with months as (
    select distinct source, edited_file, sequence, billing_period
    from cells
    inner join sources using (source)
    where sources.competes and sources.edited_file is not null and cells.scope is not null
)

select earlier.source, earlier.billing_period, later.source as winner
from months as earlier
inner join months as later using (edited_file, billing_period)
where later.sequence > earlier.sequence;

create or replace temp table claims as
select
    source,
    book,
    billing_period,
    usage_date,
    count(scope) > 0 as has_rows,
    bool_and(is_batch) as is_batch,
    min(reported_at) as first_reported_at,
    max(reported_at) as last_reported_at,
    sum(cost) as cost
from cells
inner join sources using (source)
anti join corrections using (source, billing_period)
where sources.competes
group by source, book, billing_period, usage_date;
