-- Days on which an account had rows, and has none now.
with before as (
    select distinct vendor, lower(account_id) as account_id, usage_date from read_parquet($before, hive_partitioning = false)
),

after as (
    select distinct vendor, lower(account_id) as account_id, usage_date from read_parquet($after, hive_partitioning = false)
)

select distinct usage_date
from before
anti join after
    on before.vendor = after.vendor
    and before.usage_date = after.usage_date
    and (before.account_id = after.account_id or $all_accounts in (before.account_id, after.account_id))
order by usage_date
