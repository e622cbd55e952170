"""How functions become the steps of a pipeline, and which of those may follow which."""
