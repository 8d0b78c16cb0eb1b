sources:
  - name: billing_raw
    tables:
      - name: aws_cur_raw

models:
  - name: stg_aws_cur
    description: >-
      One row per line of the winning AWS reports, with each `net_` twin in place of its column where filled.

  - name: stg_aws_totals
    description: >-
      One row per day and currency, with what the AWS reports bill.

  - name: int_aws_cost
    description: >-
      One row per AWS charge, in the columns that all vendors share.
