"""A process-isolated bot arena."""
