-- What the daily bills charge, per day and currency. Written apart from alibaba_lines, so that each checks the other.
with lines as (
    {{ winning_rows('alibaba_daily_raw') }}
),

billed as (
    select
        usage_date,
        pricing_currency as currency,
        case
            when payable_amount is not null then payable_amount
            when amount_after_discount is not null then amount_after_discount - coalesce(coupon_deduction, 0)
            else list_price - coalesce(discount_amount, 0) - coalesce(coupon_deduction, 0)
        end as amount
    from lines
)

select
    usage_date,
    'alibaba' as vendor,
    currency,
    sum(amount) as raw_total
from billed
group by usage_date, currency
