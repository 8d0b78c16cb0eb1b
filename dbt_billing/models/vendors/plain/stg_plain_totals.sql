-- What the plain CSVs bill, per day, vendor and currency. Written apart from stg_plain, so that each checks the other.
with lines as (
    {{ winning_rows('plain_charges_raw') }}
),

billed as (
    select
        usage_date,
        currency,
        amount,
        lower(vendor) as vendor
    from lines
)

select
    usage_date,
    vendor,
    currency,
    sum(amount) as raw_total
from billed
group by usage_date, vendor, currency
