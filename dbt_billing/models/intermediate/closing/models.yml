models:
  - name: int_passed_charges
    description: The rows of `int_subject_days` that passed the checks, with their payer before splits. A close keeps their sums.
  - name: int_passed_subjects
    description: The text of the subjects in `int_passed_charges`. BigQuery has it for each day, and DuckDB for each month.
    config:
      meta:
        differs_by_engine: true
  - name: int_close_matches
    description: The charges of a run's closed months, as closed and as they are now, matched to each other.
  - name: int_close_changes
    description: What has changed in each closed month before splits, by service, payer and cause, on each cost basis.
  - name: int_statement_costs
    description: Today's cost after splits, by usage month and payer, in USD and in the home currency.
