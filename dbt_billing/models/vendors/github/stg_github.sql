-- One row per line of the winning reports. The API writes `Actions Linux` and `acme/web` where the CSV writes
-- `actions_linux` and `web`, so those get one spelling here, and one rule serves both.
with lines as (
    {{ winning_rows('github_usage_raw') }}
)

select
    usage_start,
    usage_date,
    product,
    quantity,
    unit_type,
    gross_amount,
    cost_center_name,
    username,
    workflow_path,
    source_file,
    source_row,
    delivery_id,
    loaded_at,
    lower(organization) as organization,
    replace(lower(sku), ' ', '_') as sku,
    lower(
        case
            when repository like '%/%' or organization is null then repository
            else organization || '/' || repository
        end
    ) as repository,
    coalesce(net_amount, gross_amount - discount_amount) as net_amount
from lines
