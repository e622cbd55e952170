"""A way to make marking quicker, for a test that is about something else."""

import pickle


def mark_in_this_process(monkeypatch):
    """Start no new Python for each subject. What would be sent to it must still pickle."""

    def sent(thing):
        return pickle.loads(pickle.dumps(thing))

    monkeypatch.setattr("lazytree.marking.marks._in_a_process", lambda work, _: sent(sent(work)()))
