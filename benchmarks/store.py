"""Put the event log under load: many events, many writers, and kills at random moments.

python3 scripts/run.py python benchmarks/store.py
"""

import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from looseends.model.events import Event, new_event
from looseends.services.workspace import open_workspace

LOOSEENDS = [sys.executable, "-m", "looseends"]
ROUNDS = 15
WRITER = """
import sys
from looseends.cli import looseends
for number in range(int(sys.argv[1])):
    looseends.main([("add", "decide")[number % 2], f"Use tool {number}"], standalone_mode=False)
"""


def project(scratch: str, name: str) -> Path:
    subprocess.run(["git", "init", "--quiet", "--initial-branch=main", name], cwd=scratch, check=True)
    return Path(scratch, name)


def filler(count: int) -> list[Event]:
    """Two in three are shared files. Every claim has some words of the query, and five have them all."""
    events = []
    for number in range(count // 3):
        setting = "rollback" if number < 5 else f"service{number}"
        text, day = (
            f"Set the production {setting} window to {number} minutes.",
            f"2025-01-{number % 28 + 1:02}",
        )
        events += [
            new_event("claim", f"c{number:011x}", text=text, applied=day),
            new_event("verdict", f"c{number:011x}", status="accepted"),
            new_event(
                "loop", f"d{number:011x}", is_private=True, text=f"Check the window of service{number}"
            ),
        ]
    return events + [new_event("loop", f"e{n:011x}", is_private=True, text="Spare") for n in range(count % 3)]


def seconds(folder: Path, *arguments: str) -> float:
    started = time.perf_counter()
    subprocess.run([*LOOSEENDS, *arguments], cwd=folder, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - started


def time_growth(scratch: str) -> None:
    folders = []
    for count in (1_000, 100_000):
        folders.append(folder := project(scratch, str(count)))
        events = filler(count)
        with open_workspace(folder) as workspace:
            for start in range(0, count, 2_000):
                workspace.log.append(events[start : start + 2_000])
        for step in (
            ["add", "--all"],
            ["-c", "user.name=a", "-c", "user.email=a@b.invalid", "-c", "gc.auto=0", "commit", "-qm", "a"],
        ):
            subprocess.run(["git", *step], cwd=folder, check=True)
        print(
            f"{count} events: indexing the commit took {seconds(folder, 'history', 'rollback window'):.1f} s"
        )
    for command in (["history", "production rollback window", "--values"], ["add", "One more"]):
        rounds = [[seconds(folder, *command) for folder in folders] for _ in range(ROUNDS)]
        few, many = map(statistics.median, zip(*rounds, strict=True))
        print(f"{command[0]}: {few:.3f} s and {many:.3f} s, {many / few:.2f} times")


def writer(folder: Path, count: int) -> subprocess.Popen[str]:
    return subprocess.Popen(
        [sys.executable, "-c", WRITER, str(count)], cwd=folder, stdout=subprocess.PIPE, text=True
    )


def report_losses(what: str, folder: Path, output: str) -> None:
    acknowledged = set(output.split()[1::2])
    listing = subprocess.run(
        [*LOOSEENDS, "search", "tool", "--json"], cwd=folder, capture_output=True, text=True, check=True
    )
    found = {row["id"] for row in json.loads(listing.stdout)["items"] if row["state"] in ("open", "accepted")}
    damaged = listing.stderr.count("\n")
    print(f"{what}: {len(acknowledged)} acknowledged, {len(acknowledged - found)} lost, {damaged} damaged")


def main() -> None:
    rng = random.Random(0)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["LOOSEENDS_CACHE_DIR"] = f"{scratch}/cache"
        folder = project(scratch, "writers")
        writers = [writer(folder, 100) for _ in range(8)]
        report_losses("8 writers", folder, "".join(one.communicate()[0] for one in writers))
        folder, output = project(scratch, "kills"), ""
        for _ in range(200):
            victim = writer(folder, 1000)
            assert victim.stdout is not None
            output += victim.stdout.readline()  # from here on it does nothing but write
            time.sleep(rng.random() / 10)
            victim.kill()
            output += victim.stdout.read()
            victim.wait()
        report_losses("200 kills", folder, output)
        time_growth(scratch)


if __name__ == "__main__":
    main()
