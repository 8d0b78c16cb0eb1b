{{ replace_window(stage='lines', cluster_by=['subject_key']) }}

-- The line items, summed by subject and day. A subject's day has one owner, so the roll-ups can start from here.
select
    usage_date,
    subject_key,
    billing_period,
    invoice_id,
    is_prepaid_part,
    prepaid_on,
    coalesce({{ seconds_between('usage_start', 'usage_end') }}, 0) <= 24 * 60 * 60 as lasts_a_day_at_most,
    -- A part of a fee is known ahead, whenever it was loaded, and says nothing of how far data runs.
    is_prepaid_part or usage_date > {{ cast_as('loaded_at', 'date') }} as is_postdated,
    count(*) as line_count,
    max(usage_end) as last_usage_end,
    sum(usage_amount) as usage_amount,
    sum(case when cost_usd > 0 then cost_usd end) as positive_cost_usd,
    sum(cost_list_usd) as cost_list_usd,
    sum(commitment_credits_usd) as commitment_credits_usd,
    {{ sum_money() }}
from {{ ref('fact_cost_line_items') }}
where {{ partition_filter(stage='lines') }}
group by
    usage_date, subject_key, billing_period, invoice_id, is_prepaid_part, prepaid_on,
    lasts_a_day_at_most, is_postdated
