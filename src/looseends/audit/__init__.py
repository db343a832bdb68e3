"""Checks that each file kept for agents is reachable from something that loads automatically.

    tree -> each host's entries -> graph of references -> routes -> artifacts and complaints

`hosts/` says what each host loads, and `builds` what CI runs. `references` and `graph` say what each file
points to, and `routes` finds the most reliable route. `survey` holds the results for the checks. An unreached
file is a complaint only if `intent` or `dead_globs` finds evidence that it was meant to load.
"""
