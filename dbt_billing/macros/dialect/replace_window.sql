{#
    Configures a model to replace the days of its run, even with nothing. There are no merge keys.
    The model filters its own input with partition_filter, given the same stage and whole_months.
#}
{% macro replace_window(column='usage_date', stage='attribution', whole_months=false, cluster_by=none) -%}
    {{ config(meta={'window': {'column': column, 'stage': stage, 'whole_months': whole_months}}) }}
    {{- adapter.dispatch('replace_window')(column, stage, whole_months, cluster_by) }}
{%- endmacro %}

{% macro duckdb__replace_window(column, stage, whole_months, cluster_by) -%}
    {{ config(materialized='window') }}
{%- endmacro %}

{#
    dbt wants the partitions while it parses. It notes that the model read the window's variable, and parses it again
    when that changes. With an empty list it would choose the days itself, so null stands for none.
    With no window, the table is made anew.
#}
{% macro bigquery__replace_window(column, stage, whole_months, cluster_by) -%}
    {%- set days = [] -%}
    {%- set ranges = window_ranges(stage, whole_months) -%}
    {%- for first, last in ranges or [] -%}
        {%- for offset in range((last - first).days + 1) -%}
            {%- do days.append("date '" ~ (first + modules.datetime.timedelta(days=offset)) ~ "'") -%}
        {%- endfor -%}
    {%- endfor -%}
    {{ config(
        materialized='incremental',
        incremental_strategy='insert_overwrite',
        partition_by={'field': column, 'data_type': 'date'},
        partitions=days or ['cast(null as date)'],
        cluster_by=cluster_by,
        full_refresh=true if ranges is none else none,
    ) }}
{%- endmacro %}


{#
    Configures a join that DuckDB is quicker to repeat than to store. BigQuery charges for each repeat, so it stores it.
    The model filters its input with window_if_stored.
#}
{% macro store_only_if_billed(whole_months=false, cluster_by=none) -%}
    {{ adapter.dispatch('store_only_if_billed')(whole_months, cluster_by) }}
{%- endmacro %}

{% macro duckdb__store_only_if_billed(whole_months, cluster_by) -%}
    {{ config(materialized='view', meta={'published_by': 'usage_date'}) }}
{%- endmacro %}

{% macro bigquery__store_only_if_billed(whole_months, cluster_by) -%}
    {{ replace_window(whole_months=whole_months, cluster_by=cluster_by) }}
{%- endmacro %}


{#
    Ends a large model that every run reads by month. DuckDB skips rows only if they lie together, so a build of many
    months writes them in order. Without that, each later run would read all those months. BigQuery has partitions.
#}
{% macro in_order_of_days() -%}
    {%- if execute and target.type == 'duckdb' -%}
        {%- set ranges = window_ranges() -%}
        {{ 'order by usage_date' if ranges is none or (ranges and (ranges[-1][1] - ranges[0][0]).days > 62) }}
    {%- endif -%}
{%- endmacro %}


{# No view holds a run's window. #}
{% macro window_if_stored(column='usage_date', whole_months=false) -%}
    {{ 'true' if model.config.materialized == 'view' else partition_filter(column, whole_months=whole_months) }}
{%- endmacro %}


{#
    Configures a step that holds only its run's days, and that the next step reads many times. DuckDB works it out once.
    BigQuery would plan it again for each use, until the query is too complex, so it stores it.
#}
{% macro working_step() -%}
    {{ config(meta={'working_step': true}) }}
    {{- adapter.dispatch('working_step')() }}
{%- endmacro %}

{% macro duckdb__working_step() -%}
    {{ config(materialized='ephemeral') }}
{%- endmacro %}

{% macro bigquery__working_step() -%}
    {{ config(materialized='table') }}
{%- endmacro %}


{# dbt's own incremental would write every row twice, through a temporary table. This is one transaction. #}
{% materialization window, adapter='duckdb' %}
    {% set target_relation = this.incorporate(type='table') %}
    {% set existing = load_cached_relation(this) %}
    {% set window = config.get('meta')['window'] %}
    {% set is_whole = should_full_refresh() or window_ranges(window['stage']) is none %}
    {% set is_new = existing is none or not existing.is_table or is_whole %}
    {{ run_hooks(pre_hooks, inside_transaction=false) }}
    {{ run_hooks(pre_hooks, inside_transaction=true) }}
    {% call statement('main') %}
        {% if is_new %}
            {% if existing is not none and existing.is_view %}drop view {{ existing }};{% endif %}
            create or replace table {{ target_relation }} as ({{ compiled_code }}
            )
        {% else %}
            delete from {{ target_relation }}
            where {{ partition_filter(window['column'], window['stage'], window['whole_months']) }};
            insert into {{ target_relation }} by name ({{ compiled_code }}
            )
        {% endif %}
    {% endcall %}
    {% do apply_grants(target_relation, config.get('grants'), should_revoke(existing, is_new)) %}
    {% do persist_docs(target_relation, model) %}
    {{ run_hooks(post_hooks, inside_transaction=true) }}
    {% do adapter.commit() %}
    {{ run_hooks(post_hooks, inside_transaction=false) }}
    {{ return({'relations': [target_relation]}) }}
{% endmaterialization %}
