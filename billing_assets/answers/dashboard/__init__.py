"""The Superset dashboard: its files, and the ways to get them into a Superset."""
