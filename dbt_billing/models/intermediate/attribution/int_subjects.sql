{{ config(materialized='ephemeral') }}

-- One row per subject: the lines that agree in what they are for. Millions of lines make few subjects.
select
    {%- for name in subject_columns() %}
        {{ as_json_text(name) if name in ['labels', 'tags_flat'] else name }} as {{ name }},
    {%- endfor %}
    subject_key
from ({{ subjects_of(ref('fact_cost_line_items')) }}) as subjects
where subject_key in (
    select days.subject_key from {{ ref('int_subject_days') }} as days
    where {{ partition_filter('days.usage_date') }}
)
