models:
  - name: int_focus_rows
    description: One row per row of focus_cost, in the columns of the attributed fact, with the row's share of the money.

  - name: int_focus_charges
    description: The same rows, with their FOCUS category, list cost and contracted cost.
