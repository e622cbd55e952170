"""What pipelines cost, in boards, seconds and bytes."""
