"""How long the random expressions that are accepted as triggers take, on texts made to slow them."""

import argparse
import json
import random
import re
import signal
import time

from looseends.lessons.regex_cost import problem_with

LENGTH = 4096
HANG = 3  # seconds of processor time
UNITS = ["a", "b", "c", "ab", "ac", "bc", "aab", "abb", "abc", "acb", "aac"]
ATOMS = ["a", "b", "a", "b", "c", ".", "[ab]", "[^a]", "ab", "aa"]
REPEATS = ["*", "*", "+", "+", "?", "*?", "{2}", "{1,5}", "{0,40}"]


def expression(chance: random.Random, depth: int) -> str:
    [shape] = chance.choices(["atom", "sequence", "choice", "repeat"], [2, 3, 1, 3]) if depth else ["atom"]
    if shape == "atom":
        return chance.choice(ATOMS)
    if shape == "repeat":
        return f"(?:{expression(chance, depth - 1)}){chance.choice(REPEATS)}"
    parts = [expression(chance, depth - 1) for _ in range(chance.randint(2, 3))]
    return "".join(parts) if shape == "sequence" else f"(?:{'|'.join(parts)})"


def seconds(pattern: str, text: str) -> float:
    started = time.process_time()
    signal.setitimer(signal.ITIMER_VIRTUAL, HANG)
    try:
        re.search(pattern, text)
    except KeyboardInterrupt:
        return HANG
    signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    return time.process_time() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--expressions", type=int, default=3000)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    chance = random.Random(args.seed)
    # No text has an x, so every search has to try all the ways.
    made = {f"{chance.choice(['', '^'])}{expression(chance, 4)}x" for _ in range(args.expressions)}
    accepted = [pattern for pattern in sorted(made) if problem_with(pattern, LENGTH) is None]
    worst = {one: max(seconds(one, (unit * LENGTH)[:LENGTH]) for unit in UNITS) for one in accepted}
    slowest = {pattern: worst[pattern] for pattern in sorted(worst, key=worst.__getitem__)[-5:]}
    print(json.dumps({"made": len(made), "accepted": len(accepted), "slowest": slowest}, indent=2))


if __name__ == "__main__":
    main()
