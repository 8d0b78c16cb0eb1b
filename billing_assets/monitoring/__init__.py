"""The checks that fail now, freshness, pending work and alerts. Dagster only calls these."""
