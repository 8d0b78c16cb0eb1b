{# Rounded to nine places, halves away from zero. #}
{% macro multiply_money(amount, factor) -%}
    {{ return(adapter.dispatch('multiply_money')(amount, factor)) }}
{%- endmacro %}

{% macro duckdb__multiply_money(amount, factor) -%}
    {#- A product keeps the places of both sides, and 10^12 at 24 places still fits. -#}
    cast(({{ amount }}) * ({{ factor }}) as decimal(38, 9))
{%- endmacro %}

{% macro bigquery__multiply_money(amount, factor) -%}
    cast(cast({{ amount }} as bignumeric) * ({{ factor }}) as numeric)
{%- endmacro %}


{# Exact, then rounded to nine places; null when the divisor is 0. `divisor_kind` is money or rate. #}
{% macro divide_money(amount, divisor, divisor_kind='money') -%}
    {{ return(adapter.dispatch('divide_money')(amount, divisor, divisor_kind)) }}
{%- endmacro %}

{% macro duckdb__divide_money(amount, divisor, divisor_kind) -%}
    {#- Decimal division gives a double, so divide whole numbers. 2a/b, plus its sign, halved, rounds halves away. -#}
    {%- set places = 15 if divisor_kind == 'rate' else 9 -%}
    {%- set dividend = 'cast(cast(' ~ amount ~ ' as decimal(38, 9)) * 1000000000 as hugeint)' -%}
    {%- set scaled = 'cast(cast(' ~ divisor ~ ' as decimal(38, ' ~ places ~ ')) * ' ~ 10 ** places ~ ' as hugeint)' -%}
    {#- That is slow, and most exchange rates are 1. #}
    {%- if divisor_kind == 'rate' %}
    case when {{ divisor }} = 1 then cast({{ amount }} as decimal(38, 9)) else
    {%- endif %}
    cast(
        cast(
            ({{ dividend }} * {{ 2 * 10 ** places }} // nullif({{ scaled }}, 0) + sign({{ amount }}) * sign({{ divisor }})) // 2
            as decimal(38, 0)
        ) * 0.000000001 as decimal(38, 9)
    ){{ ' end' if divisor_kind == 'rate' }}
{%- endmacro %}

{% macro bigquery__divide_money(amount, divisor, divisor_kind) -%}
    cast(safe_divide(cast({{ amount }} as bignumeric), cast({{ divisor }} as bignumeric)) as numeric)
{%- endmacro %}


{# `part` of `whole` as a rate, to fifteen places; null when the whole is 0. #}
{% macro share_of(part, whole) -%}
    {%- set millionths = divide_money('(' ~ part ~ ') * 1000000', whole) -%}
    {{ cast_as(cast_as(millionths, 'rate') ~ ' * ' ~ cast_as("'0.000001'", 'money'), 'rate') }}
{%- endmacro %}
