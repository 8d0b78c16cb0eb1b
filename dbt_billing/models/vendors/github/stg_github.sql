-- One row per line of the winning reports. The API writes `Actions Linux` and `acme/web` where the CSV writes
-- `actions_linux` and `web`, so those get one spelling here, and one rule serves both.
{% set csv_names = {
    'actions_macos_3_core': 'actions_macos',
    'actions_macos_large': 'actions_macos_l',
    'actions_macos_xlarge': 'actions_macos_xl',
    'advanced_security': 'ghas_licenses',
    'code_security': 'ghas_code_security_licenses',
    'copilot_business': 'copilot_for_business',
    'enterprise_cloud': 'ghec_licenses',
    'packages_data_transfer': 'packages_bandwidth',
    'secret_protection': 'ghas_secret_protection_licenses',
} %}

with lines as (
    {{ winning_rows('github_usage_raw') }}
),

spelled as (
    select
        *,
        {{ remove_matches("replace(replace(lower(sku), ' ', '_'), '-', '_')", '[()]') }} as sku_code
    from lines
)

select
    usage_start,
    usage_date,
    quantity,
    unit_type,
    gross_amount,
    cost_center_name,
    username,
    workflow_path,
    model,
    source_file,
    source_row,
    delivery_id,
    loaded_at,
    lower(organization) as organization,
    replace(lower(product), ' ', '_') as product,
    case
        {%- for api_name, csv_name in csv_names.items() %}
            when sku_code = '{{ api_name }}' then '{{ csv_name }}'
        {%- endfor %}
        when {{ remove_matches('sku_code', '[0-9]') }} = 'codespaces_compute__core'
            then 'codespaces_compute_d' || {{ remove_matches('sku_code', '[^0-9]') }}
        else sku_code
    end as sku,
    lower(
        case
            when repository like '%/%' or organization is null then repository
            else organization || '/' || repository
        end
    ) as repository,
    coalesce(net_amount, gross_amount - discount_amount) as net_amount
from spelled
