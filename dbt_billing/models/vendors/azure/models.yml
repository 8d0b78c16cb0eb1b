sources:
  - name: billing_raw
    tables:
      - name: azure_cost_raw

models:
  - name: stg_azure_cost
    description: >-
      One row per Azure line that counts, once the actual and the amortized dataset are combined.

  - name: stg_azure_totals
    description: >-
      One row per day and currency, with what the Azure exports bill.

  - name: int_azure_cost
    description: >-
      One row per Azure charge, in the columns that all vendors share.
