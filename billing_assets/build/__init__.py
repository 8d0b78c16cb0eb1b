"""Decides what to build, and keeps the record of what was built."""
