-- What the snapshots bill, per day. Written apart from stg_cloudflare, so that each checks the other.
with snapshots as (
    {{ winning_rows('cloudflare_invoice_line_items_raw') }}
),

compared as (
    select
        usage_date,
        amount_usd,
        lead(snapshot_date) over (
            partition by usage_date, account_id, line_item_id, period_start
            order by snapshot_date, loaded_at, source_file, source_row
        ) as replaced_on,
        line_item_id is null
        and rank() over (
            partition by usage_date, account_id, line_item_id, period_start order by snapshot_date desc
        ) = 1 as is_newest_without_id
    from snapshots
)

select
    usage_date,
    'cloudflare' as vendor,
    'USD' as currency,
    sum(amount_usd) as raw_total
from compared
where replaced_on is null or is_newest_without_id
group by usage_date
