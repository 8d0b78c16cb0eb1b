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


{# A relation with every line, and at least the columns that are not its subject's. #}
{% macro without_subjects(lines) -%}
    {{ return(adapter.dispatch('without_subjects')(lines)) }}
{%- endmacro %}

{% macro duckdb__without_subjects(lines) %}{{ stored_part(lines, 'rest') }}{% endmacro %}

{% macro bigquery__without_subjects(lines) %}{{ lines }}{% endmacro %}


{% macro stored_part(lines, part) -%}
    {{ return(lines.incorporate(path={'schema': 'billing_storage', 'identifier': lines.identifier ~ '_' ~ part})) }}
{%- endmacro %}


{# Like `window`, it replaces the days of its run in one transaction. #}
{% materialization window_of_lines, adapter='duckdb' %}
    {% set existing = load_cached_relation(this) %}
    {% set window = config.get('meta')['window'] %}
    {% set in_window = partition_filter(window['column'], window['stage'], window['whole_months']) %}
    {% set subjects, rest = stored_part(this, 'subjects'), stored_part(this, 'rest') %}
    {% set shared = subject_columns() | join(', ') %}
    {% call statement('main') %}
        {% if existing is none or not existing.is_view or should_full_refresh() %}
            {% if existing is not none %}drop {{ existing.type }} {{ existing }};{% endif %}
            {{ create_stored_parts(this, run_query('describe ' ~ compiled_code)) }}
        {% else %}
            delete from {{ rest }} where {{ in_window }};
            delete from {{ subjects }} where subject_key not in (select distinct subject_key from {{ rest }});
        {% endif %}

        insert into {{ rest }} by name
        select * exclude ({{ shared }}) from ({{ compiled_code }}
        );

        {#- A key's lines all have the same text, so one is enough. Its row number lets the scan skip the others. #}
        insert into {{ subjects }} by name
        with first_lines as (
            select subject_key, min(source_row) as source_row
            from {{ rest }} anti join {{ subjects }} using (subject_key)
            where {{ in_window }}
            group by subject_key
        )
        select distinct subject_key, {{ shared }}
        from ({{ compiled_code }}
        ) as lines
        semi join first_lines on lines.source_row is not distinct from first_lines.source_row
        where subject_key in (select subject_key from first_lines)
    {% endcall %}
    {% do adapter.commit() %}
    {{ return({'relations': [this.incorporate(type='view')]}) }}
{% endmaterialization %}


{% macro create_stored_parts(lines, columns) %}
    create schema if not exists {{ stored_part(lines, 'rest').schema }};
    {%- for part in ['subjects', 'rest'] %}
    create or replace table {{ stored_part(lines, part) }} (
        {%- for column in columns %}
        {%- set name = column['column_name'] %}
        {%- if name == 'subject_key' or (name in subject_columns()) == (part == 'subjects') %}
        {#- Line ids are random, so compressing them costs much and saves little. #}
        {{ adapter.quote(name) }} {{ column['column_type'] }}
        {{- ' using compression uncompressed' if name == 'source_line_item_id' }},
        {%- endif %}
        {%- endfor %}
    );
    {%- endfor %}
    create view {{ lines }} as
    select {% for column in columns %}{{ adapter.quote(column['column_name']) }}, {% endfor %}
    from {{ stored_part(lines, 'rest') }} inner join {{ stored_part(lines, 'subjects') }} using (subject_key);
{% endmacro %}
