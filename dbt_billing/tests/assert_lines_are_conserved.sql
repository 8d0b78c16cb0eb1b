{{ returns_findings() }}

-- Naming the reconciliation mart lets it be built even when this check blocks.
-- depends_on: {{ ref('cost_reconciliation_daily') }}
-- depends_on: {{ ref('fact_cost_attributed') }}
-- The line items are read as their sums by subject, so this also proves the sums that the marts are built from.
{% set line_items -%}
    (
        select days.*, subjects.vendor, subjects.currency
        from {{ ref('int_subject_days') }} as days
        inner join {{ ref('int_subjects') }} as subjects on days.subject_key = subjects.subject_key
    )
{%- endset %}

{{ conservation_findings(line_items, ref('int_attributed_totals'), 'line items to attributed') }}
