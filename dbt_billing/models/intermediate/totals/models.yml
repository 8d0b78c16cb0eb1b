models:
  - name: int_raw_totals
    description: >-
      One row per day, vendor and currency, with what raw bills.

  - name: int_attributed_totals
    description: >-
      The attributed fact, summed by day, account and coded column for the checks.

  - name: int_cost_daily
    description: >-
      The finest roll-up, from which the marts are built. It holds only days that passed every blocking check.

  - name: int_passed_lines
    description: >-
      The attributed lines, for marts that need every line. While a check blocks a day, it keeps
      that day's last good lines.

  - name: int_cost_monthly
    description: >-
      The same by month, without the resource.
