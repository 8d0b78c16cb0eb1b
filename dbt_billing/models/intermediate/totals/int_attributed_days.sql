{{ config(materialized='ephemeral') }}

-- The attributed fact, summed by subject and day. It is joined after summing, which leaves far fewer rows to join.
select
    days.*,  -- noqa: AM04
    {{ month_start('days.usage_date') }} as usage_month,
    {%- for name in subject_columns() %}
        subjects.{{ name }},
    {%- endfor %}
    decisions.env,
    decisions.app,
    decisions.org_unit_id,
    decisions.ucm_service,
    decisions.ucm_service_family,
    decisions.service_category,
    {{ is_unattributed('decisions.app', 'decisions.app_source') }} as is_unattributed,
    subjects.charge_type = 'usage' and days.lasts_a_day_at_most as is_daily_usage
from {{ ref('int_subject_days') }} as days
inner join {{ ref('int_subjects') }} as subjects on days.subject_key = subjects.subject_key
inner join {{ ref('int_attribution_decisions') }} as decisions
    on days.usage_date = decisions.usage_date and days.subject_key = decisions.subject_key
where {{ partition_filter('days.usage_date') }} and {{ partition_filter('decisions.usage_date') }}
