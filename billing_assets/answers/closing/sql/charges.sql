-- What a close keeps of a month's charges: one row per subject and payer. Sorted, they take less space.
with sums as (
    select
        subject_key,
        {payer},
        matched_rule_id,
        bit_or(day_bits) as day_bits,
        sum(cost_net) as cost_net,
        sum(cost_usd) as cost_usd,
        sum(cost_amortized) as cost_amortized,
        sum(cost_amortized_usd) as cost_amortized_usd
    from billing_attrib.int_passed_charges as charges
    where usage_date between @first and @last
    group by subject_key, {payer}, matched_rule_id
),

subjects as (
    select distinct subject_key, vendor, account_id, service, sku, resource_id, charge_type, currency, tags_flat
    from billing_attrib.int_passed_subjects
    where usage_date between @first and @last
)

select * replace (substr(cast(subject_key as string), 1, {key_length}) as subject_key)
from sums
inner join subjects using (subject_key)
order by vendor, account_id, service, sku, resource_id, charge_type, currency, tags_flat, day_bits, cost_net
