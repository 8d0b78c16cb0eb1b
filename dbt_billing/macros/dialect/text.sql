{% macro remove_matches(value, pattern) -%}
    {{ return(adapter.dispatch('remove_matches')(value, pattern)) }}
{%- endmacro %}

{% macro duckdb__remove_matches(value, pattern) -%}
    regexp_replace({{ value }}, '{{ pattern }}', '', 'g')
{%- endmacro %}

{% macro bigquery__remove_matches(value, pattern) -%}
    regexp_replace({{ value }}, r'{{ pattern }}', '')
{%- endmacro %}


{# A match of the whole value, in which % is the only wildcard. #}
{% macro matches_pattern(value, pattern) -%}
    {{ return(adapter.dispatch('matches_pattern')(value, pattern)) }}
{%- endmacro %}

{% macro duckdb__matches_pattern(value, pattern) -%}
    {{ value }} like replace(replace({{ pattern }}, '\', '\\'), '_', '\_') escape '\'
{%- endmacro %}

{% macro bigquery__matches_pattern(value, pattern) -%}
    {{ value }} like replace(replace({{ pattern }}, '\\', '\\\\'), '_', '\\_')
{%- endmacro %}


{# 64 bits that stand for these text columns. The value differs between engines. #}
{% macro fingerprint(columns) -%}
    {{ return(adapter.dispatch('fingerprint')(columns)) }}
{%- endmacro %}

{#
    hash() takes text eight bytes at a time, and hardly mixes the last of the eight: `bucket-a-shard-a-eu` and
    `bucket-f-shard-l-eu` collide. So each text is hashed again, four bytes along. MD5 takes three times as long.
#}
{% macro duckdb__fingerprint(columns) -%}
    hash({{ columns | join(', ') }}{% for column in columns %}, '____' || {{ column }}{% endfor %})
{%- endmacro %}

{% macro bigquery__fingerprint(columns) -%}
    farm_fingerprint(to_json_string(struct({{ columns | join(', ') }})))
{%- endmacro %}


{# Whether raw rows carry `text_key`, a fingerprint of their text. #}
{% macro raw_has_text_key() -%}
    {{ return(adapter.dispatch('raw_has_text_key')()) }}
{%- endmacro %}

{% macro duckdb__raw_has_text_key() %}{{ return(true) }}{% endmacro %}

{% macro bigquery__raw_has_text_key() %}{{ return(false) }}{% endmacro %}
