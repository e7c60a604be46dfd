"""A workspace's launches, and what a person is told about them, as plain data."""
