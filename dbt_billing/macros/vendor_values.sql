{# A vendor's code as it is compared, so that `On Demand` is `ondemand` and `rounding_error` is `roundingerror`. #}
{% macro fold_code(code) -%}
    lower(replace(replace({{ code }}, ' ', ''), '_', ''))
{%- endmacro %}


{# The USD amount that a vendor states beside `amount`. A 0 beside real money means that it states none. #}
{% macro stated_usd(amount, usd) -%}
    case when {{ usd }} != 0 or abs({{ amount }}) < 0.01 then {{ usd }} end
{%- endmacro %}


{# `amount` in USD, at the rate that turned another amount of the same line into `other_usd`. #}
{% macro at_same_rate(amount, other, other_usd) -%}
    case
        when {{ amount }} = {{ other }} then {{ other_usd }}
        else {{ multiply_money(amount, divide_money(other_usd, other)) }}
    end
{%- endmacro %}


{# usage_start and usage_end for a vendor that bills by whole days. #}
{% macro whole_day(day) -%}
    {{ cast_as(day, 'timestamp') }} as usage_start,
    {{ cast_as(add_days(day, 1), 'timestamp') }} as usage_end
{%- endmacro %}


{# The columns that lead back to a raw row. A row without an id goes by its file and number. #}
{% macro origin(line_id=none) -%}
    {%- set place = "source_file || ':' || " ~ cast_as('source_row', 'text') -%}
    {{ 'coalesce(' ~ line_id ~ ', ' ~ place ~ ')' if line_id else place }} as source_line_item_id,
    source_file,
    source_row,
    delivery_id,
    loaded_at
{%- endmacro %}
