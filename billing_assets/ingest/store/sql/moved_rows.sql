-- How many rows of a part are in the new versions of other parts, and were not in the old.
select count(*)
from (select {row_hash} as row_hash from read_parquet($part, hive_partitioning = false))
semi join (select {row_hash} as row_hash from read_parquet($new, hive_partitioning = false)) using (row_hash)
anti join (select {row_hash} as row_hash from read_parquet($old, hive_partitioning = false)) using (row_hash)
