"""Each learner as a long job, which workers share and checkpoints keep, with a test at its end."""
