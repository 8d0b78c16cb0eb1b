{{ config(schema='billing_attrib') }}
{{ store_only_if_billed() }}

-- The text of each subject in int_passed_charges, under at least one day of each month in which it has charges.
-- It is apart from the amounts, so that a month is summed without carrying it.
{{ passed_subjects(
    passed=ref('int_passed_lines'),
    passed_days=ref('int_cost_by_day'),
    lines=ref('fact_cost_line_items'),
) }}
