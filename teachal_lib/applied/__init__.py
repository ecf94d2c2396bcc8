"""The practical tools: a classifier, a choice among models, and a comparison on a table."""
