{# A vendor's unit as FOCUS spells it. One that is not listed stays as it is. #}
{% macro focus_unit(unit) -%}
    {%- set spellings = {
        'Seconds': ['second', 'seconds', '1 second'],
        'Minutes': ['minute', 'minutes'],
        'Hours': ['hrs', 'hour', 'hours', '1 hour'],
        'Months': ['month', 'months'],
        'GB': ['1 gb', 'gigabytes'],
        'GiB': ['gibibyte'],
        'TiB': ['tebibyte'],
        'GB-Seconds': ['lambda-gb-second', 'gb-second'],
        'GB-Minutes': ['gb-minutes'],
        'GB-Hours': ['gigabyte-hours', 'gb hours'],
        'GB-Months': ['gb-mo', 'gb-month', 'gb months', '1 gb/month'],
        'GiB-Seconds': ['gibibyte second'],
        'GiB-Hours': ['gibibyte hour'],
        'GiB-Months': ['gibibyte month'],
        'vCPU-Minutes': ['vcpu-minutes'],
        'User-Months': ['user-months'],
        'Units/Hour': ['1/hour'],
        'Units/Day': ['1/day'],
        'Units/Month': ['1/month'],
    } -%}
    case
        {%- for name, others in spellings.items() %}
        when lower({{ unit }}) in ('{{ others | join("', '") }}') then '{{ name }}'
        {%- endfor %}
        else {{ unit }}
    end
{%- endmacro %}
