sources:
  - name: billing_raw
    tables:
      - name: railway_usage_raw

models:
  - name: stg_railway
    description: >-
      One row per Railway measurement, service and day, and one per cycle for its plan fee and its invoice, each priced.

  - name: stg_railway_totals
    description: >-
      One row per day, with what the Railway pulls bill.

  - name: int_railway_cost
    description: >-
      One row per Railway charge, in the columns that all vendors share.
