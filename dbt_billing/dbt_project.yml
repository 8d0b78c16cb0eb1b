name: dbt_billing
profile: billing
require-dbt-version: ">=1.11.0"

flags:
  send_anonymous_usage_stats: false

# On BigQuery these become the labels of each job.
query-comment:
  comment: '{"tool": "billing-assets", "step": "{{ node.name if node and node.name else "dbt" }}"}'
  job-label: true

models:
  dbt_billing:
    vendors:
      +schema: billing_norm
      +materialized: view
    intermediate:
      +schema: billing_norm
      +materialized: view
      attribution:
        +schema: billing_attrib
      totals:
        +schema: billing_attrib
    dims:
      +schema: billing_attrib
      +materialized: table
    marts:
      +schema: billing_marts
      +materialized: table

seeds:
  dbt_billing:
    +schema: billing_attrib

data_tests:
  dbt_billing:
    # A check returns findings. Any finding warns; one with is_blocking stops the models that wait for it.
    +store_failures: true
    +schema: billing_checks
    +fail_calc: coalesce(max(case when is_blocking then 2 else 1 end), 0)
    +warn_if: "> 0"
    +error_if: "> 1"
