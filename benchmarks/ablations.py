"""Score every gate on the corpus: what each stage costs in recall, and saves in traps and noise.

python3 scripts/run.py python benchmarks/ablations.py CLONES
"""

import argparse
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from corpus import cases, clone_of, repositories
from score import overlaps

from looseends.consequences.candidate_set import CandidateSet
from looseends.consequences.gate import DEFAULT_GATE, GATES
from looseends.services.scan.scanner import open_view

BOTH = "with --possible"


def tally(clones: Path, repository: str) -> dict[str, Counter[str]]:
    labelled = defaultdict(list)
    for case in cases():
        if case["repo"] == repository:
            labelled[case["standpoint"]].append(case)
    tallies: dict[str, Counter[str]] = {name: Counter() for name in (*GATES, BOTH)}
    for revision, here in labelled.items():
        with open_view(clone_of(clones, repository), revision) as view:
            candidates = CandidateSet(view.project(None, DEFAULT_GATE, thorough=True))
            results = {name: candidates.judge(gate, view.standpoint.date) for name, gate in GATES.items()}
            tiers = {name: result.findings for name, result in results.items()}
            tiers[BOTH] = tiers[DEFAULT_GATE.name] + results[DEFAULT_GATE.name].possible
            for name, loops in tiers.items():
                places = [(loop.subject, place.path, place.line) for loop in loops for place in loop.current]
                tallies[name].update(scans=1, loops=len(loops), places=len(places))
                tallies[name].update(case["label"] for case in here if is_listed(case, places))
    return tallies


def is_listed(case: dict, places: list[tuple[str, str, int]]) -> bool:
    at = (case["path"], case["line"])
    return any((path, line) == at and overlaps(subject, case["subject"]) for subject, path, line in places)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path, help="a folder of clones named OWNER+NAME")
    with ProcessPoolExecutor() as pool:
        results = list(pool.map(partial(tally, parser.parse_args().clones), repositories()))
    labels = Counter(case["label"] for case in cases())
    print("| Gate | Recall | Traps listed | Findings per scan | Places per scan |\n|---|---|---|---|---|")
    for name in (*GATES, BOTH):
        total = sum((result[name] for result in results), Counter())
        shares = [
            f"{total[label] / labels[label]:.3f} ({total[label]}/{labels[label]})"
            for label in ("loop", "trap")
        ]
        sizes = [f"{total[key] / total['scans']:.1f}" for key in ("loops", "places")]
        print(f"| `{name}` | {' | '.join(shares + sizes)} |")


if __name__ == "__main__":
    main()
