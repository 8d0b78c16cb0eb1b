sources:
  - name: billing_raw
    tables:
      - name: github_usage_raw

models:
  - name: stg_github
    description: >-
      One row per line of the winning GitHub reports, spelled alike whether from the API or a CSV.

  - name: stg_github_totals
    description: >-
      One row per day, with what the GitHub reports bill.

  - name: int_github_cost
    description: >-
      One row per GitHub charge, in the columns that all vendors share.
