-- One row per line of the winning monthly bills, dated the first of their month.
{{ alibaba_lines('alibaba_monthly_raw') }}
