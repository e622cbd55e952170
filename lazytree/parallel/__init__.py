"""Work on many cores or machines, through any `concurrent.futures.Executor`."""
