sources:
  - name: billing_raw
    tables:
      - name: anthropic_cost_raw

models:
  - name: stg_anthropic
    description: >-
      One row per line of the winning Anthropic reports, in dollars.

  - name: stg_anthropic_totals
    description: >-
      One row per day and currency, with what the Anthropic reports bill.

  - name: int_anthropic_cost
    description: >-
      One row per Anthropic charge, in the columns that all vendors share.
