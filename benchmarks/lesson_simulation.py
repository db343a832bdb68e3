"""The intervals and the promotion test, on simulated readers whose true rates are known."""

import argparse
import json
import random
from collections import Counter
from dataclasses import replace
from statistics import fmean

from looseends.evaluation.trials.figures import figures_of
from looseends.evaluation.trials.model import Outcome, Tally, Trial
from looseends.evaluation.trials.promotion import Case, judge
from looseends.model.lessons import Lesson, Trigger, TriggerKind

# High stakes and few tokens make the lowest bar, and so the most false promotions.
LESSON = Lesson(
    "0", "A lesson.", Trigger(TriggerKind.PROMPT, "deploy"), is_low_stakes=False, occasion="Deploy."
)
TOKENS = 10
PLANTED = [(0.05, 0.95), (0.2, 0.7), (0.4, 0.6), (0.5, 0.5), (0.9, 0.9)]
USELESS = [0.1, 0.3, 0.5, 0.7, 0.9]


def simulated(chance: random.Random, unprompted: float, delivered: float, runs: int) -> Trial:
    def arm(rate: float) -> Tally:
        passed = sum(chance.random() < rate for _ in range(runs))
        return Tally(passed, runs - passed)

    return Trial("0", "1", "reader", arm(unprompted), arm(delivered), arm(delivered), runs, TOKENS)


def recovery(chance: random.Random, unprompted: float, delivered: float, runs: int, worlds: int) -> dict:
    trials = [simulated(chance, unprompted, delivered, runs) for _ in range(worlds)]
    figures, truth = [figures_of(trial) for trial in trials], delivered - unprompted
    outcomes = Counter(judge(Case(LESSON, "1", [trial])).outcome for trial in trials)
    return {
        "unprompted": unprompted,
        "delivered": delivered,
        "mean_effect": fmean(one.effect.estimate for one in figures),
        "effect_covered": fmean(one.effect.low <= truth <= one.effect.high for one in figures),
        "rate_covered": fmean(one.unprompted.low <= unprompted <= one.unprompted.high for one in figures),
        "promoted": outcomes[Outcome.PROMOTE] / worlds,
    }


def fishing(chance: random.Random, rate: float, runs: int, tries: int, worlds: int) -> dict:
    """Somebody tries a useless lesson again and again, and stops at the first promotion."""
    wins: Counter[str] = Counter()
    for _ in range(worlds):
        trials = [simulated(chance, rate, rate, runs) for _ in range(tries)]
        reworded = [replace(trial, version=str(number)) for number, trial in enumerate(trials)]
        looks = range(1, tries + 1)
        wins["once"] += _is_promoted(trials[:1])
        wins["repeated"] += any(_is_promoted(trials[:look]) for look in looks)
        wins["reworded"] += any(_is_promoted(reworded[:look]) for look in looks)
        wins["uncorrected"] += any(_is_promoted([trial]) for trial in trials)
    return {"rate": rate, "runs": runs} | {way: count / worlds for way, count in wins.items()}


def _is_promoted(trials: list[Trial]) -> bool:
    return judge(Case(LESSON, trials[-1].version, trials)).outcome is Outcome.PROMOTE


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--worlds", type=int, default=4000, help="simulations for each row")
    parser.add_argument("--runs", type=int, nargs="+", default=[20], help="an arm")
    parser.add_argument("--tries", type=int, default=10, help="trials of a useless lesson")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    chance = random.Random(args.seed)
    planted = [recovery(chance, *rates, args.runs[0], args.worlds) for rates in PLANTED]
    useless = [fishing(chance, rate, runs, args.tries, args.worlds) for runs in args.runs for rate in USELESS]
    print(json.dumps({"planted": planted, "useless": useless}, indent=2))


if __name__ == "__main__":
    main()
