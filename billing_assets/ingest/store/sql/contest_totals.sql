-- The columns are those of Totals.
with days as (
    select
        usage_date,
        coalesce(sum(positive_cost) filter (is_lost), 0) as before,
        coalesce(sum(positive_cost) filter (not is_lost), 0) as after
    from contested
    group by usage_date
),

currencies as (
    select
        coalesce(currency, '') as currency,
        coalesce(sum(cost) filter (is_lost), 0) as before,
        coalesce(sum(cost) filter (not is_lost), 0) as after
    from contested
    group by all
)

select
    min(usage_date) filter (is_lost),
    max(usage_date) filter (is_lost),
    (select coalesce(list((currency, before, after) order by currency), []) from currencies),
    coalesce(sum(cost) filter (is_lost), 0),
    coalesce(sum(cost) filter (not is_lost), 0),
    coalesce(sum(positive_cost) filter (is_lost), 0),
    coalesce(sum(positive_cost) filter (not is_lost), 0),
    coalesce(sum(row_count) filter (is_lost), 0),
    coalesce(sum(row_count) filter (not is_lost), 0),
    (select count(*) from days where before > 0),
    (select count(*) from days where after < before),
    (max(usage_date) filter (is_lost) > max(usage_date) filter (not is_lost)) is true,
    bool_or(not is_lost and division is not null)
    and list_has_all(
        list(distinct division) filter (not is_lost), list(distinct division) filter (is_lost and positive_cost > 0)
    ) is false,
    bool_or(is_lost and account_id = getvariable('all_accounts'))
    and not bool_or(not is_lost and account_id = getvariable('all_accounts'))
from contested
