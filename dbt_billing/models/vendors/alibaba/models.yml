sources:
  - name: billing_raw
    tables:
      - name: alibaba_daily_raw
      - name: alibaba_monthly_raw

models:
  - name: stg_alibaba_daily
    description: >-
      One row per line of the winning daily Alibaba Cloud bills.

  - name: stg_alibaba_monthly
    description: >-
      One row per line of the winning monthly Alibaba Cloud bills, dated the first of their month.

  - name: stg_alibaba_totals
    description: >-
      One row per day and currency, with what the daily Alibaba Cloud bills charge.

  - name: int_alibaba_cost
    description: >-
      One row per daily Alibaba Cloud charge, in the columns that all vendors share.

  - name: int_alibaba_monthly
    description: >-
      One row per month, account, service and currency of the monthly bills. It only checks the daily charges.
