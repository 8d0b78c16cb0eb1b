"""Takes bills into the raw store. It conforms names and types, and does no cost arithmetic."""
