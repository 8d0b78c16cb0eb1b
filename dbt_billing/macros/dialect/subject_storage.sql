{#
    Most of a line is text that it shares with its subject, and writing text is most of what DuckDB would spend on it.
    So there a model of lines is a view over two tables: its subjects, and the rest of each line.
    BigQuery stores the lines whole.
#}
{% macro store_subjects_once() -%}
    {{ adapter.dispatch('store_subjects_once')() }}
{%- endmacro %}

{% macro duckdb__store_subjects_once() -%}
    {{ config(materialized='window_of_lines') }}
{%- endmacro %}

{% macro bigquery__store_subjects_once() %}{% endmacro %}


{# A query with one row per subject, its key and its columns. It has at least those of this run's days. #}
{% macro subjects_of(lines) -%}
    {{ return(adapter.dispatch('subjects_of')(lines)) }}
{%- endmacro %}

{% macro duckdb__subjects_of(lines) -%}
    select * from {{ stored_part(lines, 'subjects') }}
{%- endmacro %}

{% macro bigquery__subjects_of(lines) -%}
    select
        subject_key,
        {%- for name in subject_columns() %}
        any_value({{ name }}) as {{ name }}{{ ',' if not loop.last }}
        {%- endfor %}
    from {{ lines }}
    where {{ partition_filter() }}
    group by subject_key
{%- endmacro %}


{% macro stored_part(lines, part) -%}
    {{ lines.incorporate(path={'schema': 'billing_storage', 'identifier': lines.identifier ~ '_' ~ part}) }}
{%- endmacro %}


{# Like `window`, it replaces the days of its run in one transaction. #}
{% materialization window_of_lines, adapter='duckdb' %}
    {% set target_relation = this.incorporate(type='view') %}
    {% set existing = load_cached_relation(this) %}
    {% set window = config.get('meta')['window'] %}
    {% set in_window = partition_filter(window['column'], window['stage'], window['whole_months']) %}
    {% set subjects, rest = stored_part(this, 'subjects'), stored_part(this, 'rest') %}
    {% set shared = subject_columns() | join(', ') %}
    {% call statement('main') %}
        create or replace temp view new_lines as ({{ compiled_code }}
        );
        {% if existing is none or should_full_refresh() %}
            {% set columns = run_query('describe ' ~ compiled_code) %}
            {% if existing is not none %}drop {{ existing.type }} {{ existing }};{% endif %}
            create schema if not exists billing_storage;
            create or replace table {{ subjects }} as select subject_key, {{ shared }} from new_lines limit 0;
            create or replace table {{ rest }} (
                {%- for name, type in columns | map('batch', 2) | map('first') if name not in subject_columns() %}
                {{ name }} {{ type }}{{ ' using compression uncompressed' if name == 'source_line_item_id' }},
                {%- endfor %}
            );
            create view {{ target_relation }} as
            select {{ columns | map('first') | join(', ') }}
            from {{ rest }} inner join {{ subjects }} using (subject_key);
        {% endif %}

        delete from {{ rest }} where {{ in_window }};
        insert into {{ rest }} by name select * exclude ({{ shared }}) from new_lines;

        delete from {{ subjects }} where subject_key not in (select subject_key from {{ rest }});
        -- One line of each new subject is enough, and its row number lets the scan of raw pass over the others.
        create or replace temp table first_lines as
        select subject_key, min(source_row) as source_row
        from {{ rest }} anti join {{ subjects }} using (subject_key)
        where {{ in_window }}
        group by subject_key;

        insert into {{ subjects }} by name
        select distinct subject_key, {{ shared }}
        from new_lines
        semi join first_lines on new_lines.source_row is not distinct from first_lines.source_row
        where subject_key in (select subject_key from first_lines)
    {% endcall %}
    {% do adapter.commit() %}
    {{ return({'relations': [target_relation]}) }}
{% endmaterialization %}
