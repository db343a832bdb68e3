"""Tracing everything that is kept for agents back to something that fires by itself.

    tree -> each host's entries -> graph of references -> routes -> verdicts and complaints

`hosts/` says what each host takes up unprompted, and `builds` what CI runs. `references` and `graph` say what
each file points to, and `routes` finds the surest route. `survey` holds all that for the modules that judge.
What never arrives is a complaint only where `intent` or `dead_globs` finds evidence that it was meant to.
"""
