"""Record what a release writes and answers, for tests/compatibility to hold every later one to.

    python3 scripts/run.py python scripts/record_release.py CHECKOUT

CHECKOUT is a clean checkout of the release, and PostgreSQL must be installed (see .ci/postgres). The release
lives through story.toml and is asked questions.toml, both in tests/compatibility/recording/. Add to those
what is new in it: this stops if no question uses one of its commands, flags, choices, hooks or tools.
"""

import os
import subprocess
import sys
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1] / "tests"


def main(arguments: list[str]) -> int | str | None:
    if len(arguments) != 1 or not Path(arguments[0], "src/looseends").is_dir():
        return __doc__
    checkout = Path(arguments[0]).resolve()
    # A new process, so that it and all that it starts import the release instead of this tree.
    variables = {
        "PYTHONPATH": os.pathsep.join(map(str, (checkout / "src", TESTS))),
        "PYTHONDONTWRITEBYTECODE": "1",
        "TZ": "UTC",
    }
    command = [sys.executable, "-m", "compatibility.recording.record", str(checkout)]
    return subprocess.run(command, env=os.environ | variables).returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
