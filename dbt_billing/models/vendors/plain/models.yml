sources:
  - name: billing_raw
    tables:
      - name: plain_charges_raw

models:
  - name: stg_plain
    description: >-
      One row per line of the winning plain CSVs.

  - name: stg_plain_totals
    description: >-
      One row per day, vendor and currency, with what the plain CSVs bill.

  - name: int_plain_cost
    description: >-
      One row per line of a plain CSV, in the columns that all vendors share.
