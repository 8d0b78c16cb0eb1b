{#
    Stores a model of lines as subject_storage.sql describes. Like `window`, it replaces the days of its run in one
    transaction.
#}
{% materialization window_of_lines, adapter='duckdb' %}
    {% set view = this.incorporate(type='view') %}
    {% set subjects, rest = stored_part(this, 'subjects'), stored_part(this, 'rest') %}
    {% set window = config.get('meta')['window'] %}
    {% set in_window = partition_filter(window['column'], window['stage'], window['whole_months']) %}
    {% set existing = load_cached_relation(this) %}
    {% set is_whole = existing is not none and existing.is_view and exists_now(subjects) and exists_now(rest) %}
    {% set is_new = not is_whole or should_full_refresh() or window_ranges(window['stage']) is none %}
    {% if existing is not none and existing.is_view and not is_whole %}
        {% do adapter.drop_relation(existing) %}
    {% endif %}

    {{ run_hooks(pre_hooks, inside_transaction=false) }}
    {{ run_hooks(pre_hooks, inside_transaction=true) }}
    {% call statement('main') %}
        {% if is_new %}
            {% if existing is not none %}drop {{ existing.type }} if exists {{ existing }};{% endif %}
            {{ create_line_storage(view, subjects, rest, run_query('describe ' ~ compiled_code)) }}
        {% endif %}
        create temp table displaced as select distinct subject_number from {{ rest }} where {{ in_window }};
        delete from {{ rest }} where {{ in_window }};
        {{ insert_lines('(' ~ compiled_code ~ '\n)', subjects, rest) }}
        {#- Most subjects are back by now, and then the other days are not read. #}
        delete from displaced where subject_number in (select subject_number from {{ rest }} where {{ in_window }});
        delete from displaced where subject_number in (select subject_number from {{ rest }});
        delete from {{ subjects }} where subject_number in (from displaced);
        drop table displaced;
    {% endcall %}
    {% do apply_grants(view, config.get('grants'), should_revoke(existing, is_new)) %}
    {% do persist_docs(view, model) %}
    {{ run_hooks(post_hooks, inside_transaction=true) }}
    {% do adapter.commit() %}
    {{ run_hooks(post_hooks, inside_transaction=false) }}
    {{ return({'relations': [view]}) }}
{% endmaterialization %}


{# These amounts mostly equal another, so each is stored as its difference from that one. Zeros take no space. #}
{% macro stored_as_difference() %}
    {{ return({
        'cost_unblended': 'cost_net',
        'cost_usd': 'cost_net',
        'cost_amortized_usd': 'cost_amortized',
        'cost_list_usd': 'cost_list',
    }) }}
{% endmacro %}


{% macro create_line_storage(view, subjects, rest, model_columns) %}
    {%- set columns = model_columns | rejectattr('column_name', 'eq', 'text_hint') | list %}
    {%- set bases = stored_as_difference() %}
    create schema if not exists {{ rest.schema }};
    {%- for table in [subjects, rest] %}
    create or replace table {{ table }} (
        subject_number bigint,
        {%- for column in columns %}
        {%- set name = column['column_name'] %}
        {%- if (name in subject_columns() + ['subject_key']) == (table == subjects) %}
        {{ adapter.quote(name ~ '_difference' if name in bases else name) }}
        {{- ' ' ~ ('json' if name in ['labels', 'tags_flat'] else column['column_type']) }}
        {#- Line ids never repeat, so DuckDB's own choice, a dictionary, costs much and saves little. #}
        {{- ' using compression zstd' if name == 'source_line_item_id' }},
        {%- endif %}
        {%- endfor %}
    );
    {%- endfor %}
    create view {{ view }} as
    select
        {%- for name in columns | map(attribute='column_name') %}
        {% if name in bases %}{{ name }}_difference + coalesce({{ bases[name] }}, 0) as {% endif %}{{ adapter.quote(name) }},
        {%- endfor %}
    from {{ rest }} inner join {{ subjects }} using (subject_number);
{% endmacro %}


{#
    A SHA-256 for each of ten million lines is slow, so it is taken once per subject, and a line finds its subject by
    `text_hint`, a quick hash. The hint is never trusted: the first statement compares the text of every line, and
    where a hint turns out to stand for two texts, its lines each get their own SHA-256.
#}
{% macro insert_lines(lines, subjects, rest) %}
    {%- set text = subject_columns() | join(', ') %}
    create temp table found_subjects as
    select
        *,
        {{ text_digest(subject_columns()) }} as subject_key,
        count(*) over (partition by text_hint) = 1 as is_only_text
    from (select distinct text_hint, {{ text }} from {{ lines }});

    insert into {{ subjects }} by name
    select
        *,
        (select coalesce(max(subject_number), 0) from {{ subjects }}) + row_number() over (order by subject_key)
            as subject_number
    from (
        select distinct on (subject_key) subject_key, {{ text }}
        from found_subjects anti join {{ subjects }} using (subject_key)
    );

    insert into {{ rest }} by name
    select {{ rest_of('lines') }}, found.subject_number
    from {{ lines }} as lines
    inner join (
        select text_hint, subject_number from found_subjects inner join {{ subjects }} using (subject_key)
        where is_only_text
    ) as found on lines.text_hint is not distinct from found.text_hint;

    insert into {{ rest }} by name
    select {{ rest_of('lines') }}, subjects.subject_number
    from {{ lines }} as lines
    inner join (select distinct text_hint from found_subjects where not is_only_text) as shared
        on lines.text_hint is not distinct from shared.text_hint
    left join {{ subjects }} as subjects on lines.subject_key = subjects.subject_key;

    drop table found_subjects;
{% endmacro %}


{% macro rest_of(lines) -%}
    {%- set bases = stored_as_difference() -%}
    {{ lines }}.* exclude (text_hint, subject_key, {{ (subject_columns() + bases | list) | join(', ') }})
    {%- for name, base in bases.items() %},
    {{ lines }}.{{ name }} - coalesce({{ lines }}.{{ base }}, 0) as {{ name }}_difference
    {%- endfor %}
{%- endmacro %}


{# dbt's cache knows only the schemas of models, as they were when the run began. #}
{% macro exists_now(relation) %}
    {% set found = run_query(
        "select 1 from information_schema.tables where table_catalog = current_database()"
        ~ " and table_schema = '" ~ relation.schema ~ "' and table_name = '" ~ relation.identifier ~ "'"
    ) %}
    {{ return(found | length > 0) }}
{% endmacro %}
