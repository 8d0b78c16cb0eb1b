"""The store of deliveries in state/raw, and the record of which of them count. See docs/deliveries.md."""
