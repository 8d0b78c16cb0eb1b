-- One row per slice of a part. Everything that follows decides from these, and never reads the rows again.
select
    part_id,
    usage_date,
    scope,
    any_value({vendor})::varchar as vendor,
    any_value({account})::varchar as account_id,
    max({payer})::varchar as payer_account_id,
    any_value({billing_period})::date as billing_period,
    ({variant})::varchar as variant,
    count(*) as row_count,
    -- A sum ignores the order of the rows, and adds up over the parts of a delivery.
    sum({row_hash})::decimal(38, 0) as row_digest
from read_parquet($rows, hive_partitioning = false)
group by part_id, usage_date, scope
