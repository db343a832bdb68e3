"""A project in which every kind of remembered text tries to be markup."""

import json

from looseends.evaluation.trials.runner import version_of
from looseends.model.events import new_event
from looseends.services.lessons.library import lessons_in
from looseends.services.workspace import open_workspace

MARKUP = "\"'><img src=x onerror=alert(1)></textarea><script>alert(2)</script>`<b>`{{7*7}}"
UNSEEN = "\x1b\x00\u202e\u2066\u200b\U000e0041\ud800"
TEXT = MARKUP + UNSEEN
FILE = "<img src=x onerror=alert(3)>\u202e.md"
VIEWS = ("", "consequences", "withheld", "timeline", "delivery", "effects")


def fill(repo):
    line = f"Run `acme --legacy-import` {MARKUP}\u202e"
    links = f"See [this](<docs/{FILE.replace('<', '').replace('>', '')}>) and [that](docs/a&lt;b&gt;.md)."
    repo.drop_flag({f"docs/{FILE}": line, "CHANGELOG.md": line, "CLAUDE.md": links, f".claude/{FILE}": "A."})
    said = {"text": TEXT, "by": TEXT, "transcript": TEXT, "path": TEXT, "scope": TEXT, "retires": [TEXT]}
    events = [new_event("claim", f"c{n}", is_private=n == 0, use=TEXT, **said) for n in range(3)]
    events += [
        new_event("verdict", "c1", status="accepted", reason=TEXT, by=TEXT),
        new_event("verdict", "c2", status="rejected", reason=TEXT, by=TEXT),
        new_event(
            "loop", '"><img src=x>', kind=TEXT, owner=TEXT, condition=f"if {TEXT}", paths=[TEXT], **said
        ),
    ]
    with open_workspace(repo.root) as home:
        home.log.append([*events, new_event("lesson", "l0", text=TEXT, trigger="path", pattern=TEXT)])
        version = version_of(*lessons_in(home.log))
        home.log.append([new_event("trial", "t0", lesson="l0", version=version, reader=TEXT)])
    row = {"time": "2025-01-01T00:00:00Z", "session": "s", "host": "h", "tokens": 1}
    row |= {"item": "c1", "kind": TEXT, "trigger": TEXT}
    repo.write({".git/looseends/deliveries/2025-01-01.jsonl": json.dumps(row) + "\n"})
