sources:
  - name: billing_raw
    tables:
      - name: focus_cost_raw

models:
  - name: stg_focus_cost
    description: >-
      One row per winning FOCUS line, with vendor and ids as the vendor's own export has them.

  - name: stg_focus_totals
    description: >-
      One row per day, vendor and currency, with what the FOCUS files bill.

  - name: int_focus_cost
    description: >-
      One row per charge that came as FOCUS, of any vendor, in the columns that all vendors share.
