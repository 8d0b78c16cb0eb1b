{#
    The select list of a check. Each row is one finding; the test's YAML has a message for each `kind`,
    which may name any of these columns. `usage_date` is null for a finding that is not about one day.
#}
{% macro finding(
    kind, usage_date='usage_date', vendor='vendor', subject='null', detail='null', actual='null', expected='null',
    is_blocking='false'
) -%}
    '{{ kind }}' as kind,
    {{ cast_as(usage_date, 'date') }} as usage_date,
    {{ cast_as(vendor, 'text') }} as vendor,
    {{ cast_as(subject, 'text') }} as subject,
    {{ cast_as(detail, 'text') }} as detail,
    {{ cast_as(actual, 'money') }} as actual,
    {{ cast_as(expected, 'money') }} as expected,
    {{ is_blocking }} as is_blocking
{%- endmacro %}


{# Configures a test as a check. Any finding warns; one with is_blocking stops the models that wait for the test. #}
{% macro returns_findings() -%}
    {{ config(
        store_failures=true,
        schema='billing_checks',
        fail_calc='coalesce(max(case when is_blocking then 2 else 1 end), 0)',
        warn_if='> 0',
        error_if='> 1',
    ) }}
{%- endmacro %}
