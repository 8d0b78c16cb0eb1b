{#
    How fact_cost_line_items is stored.

    A VM that runs for a month gives 720 hourly lines. Their times and amounts differ, but their text is the same:
    account, service, SKU, resource, tags. That text is the lines' *subject* (subject_columns lists it), and
    `subject_key` is 128 bits of its SHA-256. Owners are decided once per subject, and not once per line.

    BigQuery stores whole lines, and each day's subjects in int_daily_subjects. On DuckDB, writing the text again for
    each line would take most of a run, so the model is a view that joins two tables of billing_storage:

        fact_cost_line_items_subjects    a short subject_number, subject_key and the text, once
        fact_cost_line_items_rest        subject_number, times, amounts and origin, for each line
#}
{% macro store_subjects_once() -%}
    {{ adapter.dispatch('store_subjects_once')() }}
{%- endmacro %}

{% macro duckdb__store_subjects_once() -%}
    {{ config(materialized='window_of_lines') }}
{%- endmacro %}

{% macro bigquery__store_subjects_once() %}{% endmacro %}


{#
    The model's last query: these lines with their subject_key. Labels and tags become JSON as they are stored, which
    on DuckDB is once per subject. Only window_of_lines has a use for `text_hint`.
#}
{% macro as_stored_lines(lines) -%}
    {{ return(adapter.dispatch('as_stored_lines')(lines)) }}
{%- endmacro %}

{% macro duckdb__as_stored_lines(lines) -%}
    select *, {{ text_digest(subject_columns()) }} as subject_key from {{ lines }}
{%- endmacro %}

{% macro bigquery__as_stored_lines(lines) -%}
    select
        * except (text_hint) replace ({{ as_json('labels') }} as labels, {{ as_json('tags_flat') }} as tags_flat),
        {{ text_digest(subject_columns()) }} as subject_key
    from {{ lines }}
{%- endmacro %}


{# A query with one row per subject, its key and its columns. It has at least those of this run's days. #}
{% macro subjects_of(lines) -%}
    {{ return(adapter.dispatch('subjects_of')(lines)) }}
{%- endmacro %}

{% macro duckdb__subjects_of(lines) -%}
    select * exclude (subject_number) from {{ stored_part(lines, 'subjects') }}
{%- endmacro %}

{% macro bigquery__subjects_of(lines) -%}
    select
        subject_key,
        {%- for name in subject_columns() %}
        any_value({{ name }}) as {{ name }}{{ ',' if not loop.last }}
        {%- endfor %}
    from {{ ref('int_daily_subjects') }}
    where {{ partition_filter() }}
    group by subject_key
{%- endmacro %}


{% macro stored_part(lines, part) -%}
    {{ return(lines.incorporate(path={'schema': 'billing_storage', 'identifier': lines.identifier ~ '_' ~ part})) }}
{%- endmacro %}
