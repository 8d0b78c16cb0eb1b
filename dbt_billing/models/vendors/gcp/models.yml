sources:
  - name: billing_raw
    tables:
      - name: gcp_billing_raw

models:
  - name: stg_gcp_billing
    description: >-
      One row per line of the Google Cloud billing export, with its credits summed.

  - name: stg_gcp_totals
    description: >-
      One row per day and currency, with what the Google Cloud export bills.

  - name: int_gcp_cost
    description: >-
      One row per Google Cloud charge, in the columns that all vendors share.
