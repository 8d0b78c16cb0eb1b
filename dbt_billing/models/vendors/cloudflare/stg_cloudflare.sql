-- One row per Cloudflare charge, at its newest snapshot. Each snapshot repeats the period's whole price.
with snapshots as (
    {{ winning_rows('cloudflare_invoice_line_items_raw') }}
),

ranked as (
    select
        *,
        -- A row with no period has its snapshot day as usage_date, which makes it a charge of its own.
        row_number() over (
            partition by usage_date, account_id, line_item_id, period_start
            order by snapshot_date desc, loaded_at desc, source_file desc, source_row desc
        ) as age,
        max(snapshot_date) over (partition by usage_date, account_id, line_item_id, period_start) as newest_snapshot
    from snapshots
)

select
    snapshot_date,
    line_item_id,
    service,
    sku,
    quantity,
    unit,
    amount_usd,
    period_start,
    period_end,
    usage_date,
    zone_id,
    account_id,
    description,
    raw_payload,
    source_file,
    source_row,
    delivery_id,
    loaded_at
from ranked
-- Rows with no id cannot be told apart, so all of the newest snapshot count.
where age = 1 or (line_item_id is null and snapshot_date = newest_snapshot)
