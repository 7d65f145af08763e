"""The questions that many matches answer: batches, tournaments, comparisons and tuning."""
