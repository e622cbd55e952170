"""Samuel's three learners as long jobs that checkpoints keep, each with its learning curve."""
