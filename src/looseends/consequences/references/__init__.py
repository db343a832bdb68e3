"""References with rules of resolution, such as a link to a heading or `needs: build`.

One that resolved before a change and does not resolve now is a finding, whatever its name and the wording
around it. `kind.py` says what a kind declares, `finder.py` is the mechanism, and `kinds/` has the kinds.
"""
