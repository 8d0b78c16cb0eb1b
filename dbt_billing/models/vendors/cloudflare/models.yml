sources:
  - name: billing_raw
    tables:
      - name: cloudflare_invoice_line_items_raw

models:
  - name: stg_cloudflare
    description: >-
      One row per Cloudflare charge, at its newest snapshot.

  - name: stg_cloudflare_totals
    description: >-
      One row per day, with what the Cloudflare snapshots bill.

  - name: int_cloudflare_cost
    description: >-
      One row per Cloudflare charge, in the columns that all vendors share.
