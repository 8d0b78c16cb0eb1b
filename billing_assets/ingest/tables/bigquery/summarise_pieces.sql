-- One row per slice, as summarise_part.sql gives for a file, with any fault in its rows.
select
    part_id,
    usage_date,
    scope,
    {vendor} as vendor,
    max({account}) as account_id,
    cast(max({payer}) as string) as payer_account_id,
    max({billing_period}) as billing_period,
    cast({variant} as string) as variant,
    count(*) as row_count,
    sum(cast(row_hash as bignumeric)) as row_digest,
    min(concat(source_table, ': ', fault)) as fault
from {staged}
group by part_id, usage_date, scope
