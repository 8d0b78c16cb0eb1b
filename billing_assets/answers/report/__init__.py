"""A month's cost as one HTML page."""
