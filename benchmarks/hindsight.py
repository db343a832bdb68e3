"""Label mentions by hindsight: what maintainers later corrected on purpose, and what stood.

python3 scripts/run.py python benchmarks/hindsight.py CLONES [training|unseen]

`labels/hindsight/SET.txt` names the repositories, each with the commit up to which it is read.
The labels go to `SET.jsonl`, as pointers without text.
"""

import argparse
import json
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from corpus import LABELS, clone_of
from hindsight_mining import Row, mine

FOLDER = LABELS / "hindsight"


def tips(name: str) -> dict[str, str]:
    return dict(line.split() for line in (FOLDER / f"{name}.txt").read_text("utf-8").splitlines())


def read_rows(path: Path) -> list[Row]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def write_rows(path: Path, rows: list[Row]) -> None:
    path.write_text("".join(json.dumps(row, separators=(",", ":")) + "\n" for row in rows), "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("clones", type=Path, help="a folder of clones named OWNER+NAME")
    parser.add_argument("set", nargs="?", default="training")
    args = parser.parse_args()
    chosen = tips(args.set)
    folders = [clone_of(args.clones, repository) for repository in chosen]
    rows: list[Row] = []
    with ProcessPoolExecutor() as pool:
        for repository, mined in zip(chosen, pool.map(mine, chosen, folders, chosen.values()), strict=True):
            print(repository, len(mined), file=sys.stderr)
            rows += mined
    write_rows(FOLDER / f"{args.set}.jsonl", rows)
    print(len({row["repo"] for row in rows}), "repositories", dict(Counter(row["label"] for row in rows)))


if __name__ == "__main__":
    main()
