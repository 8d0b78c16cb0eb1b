-- The bills that two sets of parts both have rows on.
select vendor, billing_period, if($by_account, account_id, payer_account_id)
from read_parquet($some, hive_partitioning = false)
intersect
select vendor, billing_period, if($by_account, account_id, payer_account_id)
from read_parquet($others, hive_partitioning = false)
