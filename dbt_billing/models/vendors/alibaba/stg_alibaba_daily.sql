-- One row per line of the winning daily bills.
{{ alibaba_lines('alibaba_daily_raw') }}
