"""Print a sample of the audit's complaints about some clones, without its reasons, to be judged.

python3 scripts/run.py python benchmarks/audit_sample.py CLONES OWNER/NAME...
"""

import argparse
import json
import random
import sys
from collections.abc import Iterator
from itertools import chain, zip_longest
from pathlib import Path

from corpus import clone_of

from looseends.audit.model import Audit
from looseends.audit.project import audit
from looseends.services.workspace import open_workspace

Row = dict[str, object]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path, help="a folder of clones named OWNER+NAME")
    parser.add_argument("repositories", nargs="+", metavar="OWNER/NAME")
    parser.add_argument("--size", type=int, default=80)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    rng = random.Random(args.seed)
    piles = []
    for name in args.repositories:
        with open_workspace(clone_of(args.clones, name)) as home:
            found = audit(home)
            place = {"repo": name, "commit": home.repository and home.repository.commit("HEAD").id}
        print(f"{name}: {len(found.artifacts)} artifacts, {found.complaints} complaints", file=sys.stderr)
        piles.append(rng.sample([place | row for row in _complaints(found)], found.complaints))
    # The repositories take turns, or one with hundreds of like complaints would set the score.
    drawn = list(filter(None, chain.from_iterable(zip_longest(*piles))))[: args.size]
    for row in sorted(drawn, key=lambda row: (str(row["repo"]), str(row["path"]))):
        print(json.dumps(row, ensure_ascii=False))


def _complaints(found: Audit) -> Iterator[Row]:
    for artifact in found.unreached:
        yield {"kind": "unreached", "path": artifact.path}
    for link in found.broken_links:
        kind = "broken import" if link.is_import else "broken link"
        yield {"kind": kind, "path": link.path, "line": link.line, "target": link.target}
    for index in found.incomplete_indexes:
        yield {"kind": "incomplete index", "path": index.path, "omitted": index.omitted}
    for glob in found.dead_globs:
        yield {"kind": "dead glob", "path": glob.path, "line": glob.line, "target": glob.glob}
    for cut in found.truncations:
        yield {"kind": "cut short", "path": cut.path, "line": cut.line, "host": cut.host}


if __name__ == "__main__":
    main()
