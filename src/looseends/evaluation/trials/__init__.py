"""Trials: gives a lesson's sample task to a reader (an agent or a model), with and without the lesson."""
