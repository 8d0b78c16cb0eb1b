{{ config(schema='billing_attrib') }}
{{ store_only_if_billed() }}

-- The rows of int_subject_days, with their payer before splits, as their day last passed every blocking check.
-- Bit n of day_bits stands for the month's day n, so that a sum of rows can say which days it holds.
select
    *,
    {{ cast_as('1', 'integer') }} << extract(day from usage_date) as day_bits
from (
    {{ passed_charges(
        passed=ref('int_passed_lines'),
        passed_days=ref('int_cost_by_day'),
        lines=ref('fact_cost_line_items'),
        subject_days=ref('int_subject_days'),
        decisions=ref('int_attribution_decisions'),
    ) }}
) as charges
