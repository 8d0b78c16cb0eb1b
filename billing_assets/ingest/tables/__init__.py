"""Tables that another job fills. Their changed partitions are copied into the raw tables."""
