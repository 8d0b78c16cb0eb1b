{#
    The queries of int_passed_charges and int_passed_subjects: int_passed_lines, as its sums and its text.
    Both are at hand. BigQuery stores them after the gate. For a day that a check is holding back, DuckDB takes what
    last_good.sql has saved.
#}
{% macro passed_charges(passed, passed_days, lines, subject_days, decisions) -%}
    {{ return(adapter.dispatch('passed_charges')(passed, passed_days, lines, subject_days, decisions)) }}
{%- endmacro %}

{% macro bigquery__passed_charges(passed, passed_days, lines, subject_days, decisions) -%}
    select usage_date, subject_key, matched_rule_id, {{ (payer_columns() + charge_amounts()) | join(', ') }}
    from (select * from {{ subject_days }} where {{ partition_filter() }}) as sums
    inner join (select * from {{ decisions }} where {{ partition_filter() }}) as payers using (usage_date, subject_key)
{%- endmacro %}

{% macro duckdb__passed_charges(passed, passed_days, lines, subject_days, decisions) -%}
    {%- set amounts = charge_amounts() | join(', ') -%}
    with sums as (
        select usage_date, subject_key, {{ amounts }} from {{ subject_days }}
        where usage_date not in (select usage_date from {{ stored_part(lines, 'last_good') }})
        union all
        select usage_date, subject_key, {{ amounts }} from ({{ saved_rows(lines) }})
    ),

    payers as (
        select * from {{ decisions }}
        where usage_date not in (select usage_date from {{ stored_part(decisions, 'last_good') }})
        union all by name
        {{ saved_rows(decisions) }}
    )

    select usage_date, subject_key, matched_rule_id, {{ payer_columns() | join(', ') }}, {{ amounts }}
    from sums
    inner join payers using (usage_date, subject_key)
    where usage_date in (select usage_date from {{ passed_days }})
{%- endmacro %}


{% macro passed_subjects(passed, passed_days, lines) -%}
    {{ return(adapter.dispatch('passed_subjects')(passed, passed_days, lines)) }}
{%- endmacro %}

{% macro bigquery__passed_subjects(passed, passed_days, lines) -%}
    select usage_date, subject_key, {{ item_columns() | join(', ') }}, {{ as_json_text('tags_flat') }} as tags_flat
    from {{ ref('int_daily_subjects') }}
    where {{ partition_filter() }}
{%- endmacro %}

{% macro duckdb__passed_subjects(passed, passed_days, lines) -%}
    {%- set text = item_columns() | join(', ') ~ ', ' ~ as_json_text('tags_flat') ~ ' as tags_flat' -%}
    select usage_date, subject_key, {{ text }}
    from ({{ subjects_of(lines) }})
    cross join (select distinct usage_month as usage_date from {{ passed_days }})
    union all
    select usage_date, subject_key, {{ text }} from ({{ saved_rows(lines) }})
{%- endmacro %}


{% macro saved_rows(model) -%}
    select * replace (try_cast(subject_key as uuid) as subject_key) from {{ stored_part(model, 'last_good') }}
{%- endmacro %}
