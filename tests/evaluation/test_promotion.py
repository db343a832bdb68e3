"""The promotion test's steps and outcomes, and how often it errs."""

import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from looseends.evaluation.trials.model import Tally, Trial
from looseends.evaluation.trials.promotion import Case, judge, risk_at
from looseends.model.lessons import Lesson, Rationale, Trigger, TriggerKind

LESSON = Lesson("0", "Use make ship.", Trigger(TriggerKind.PROMPT, "deploy"), occasion="Deploy it.")
SIMULATION = Path(__file__).parents[2] / "benchmarks" / "lesson_simulation.py"


def trial(unprompted, asked, delivered, of=20, **fields):
    arms = (Tally(passed, of - passed) for passed in (unprompted, asked, delivered))
    return replace(Trial("0", "1", "old", *arms, fired=of, tokens=20), **fields)


def verdict(*trials, misses=0, unreached=None, reader=None, **fields):
    judged = judge(Case(replace(LESSON, **fields), "1", trials, misses, unreached), reader)
    return f"{judged.outcome}: {' '.join(step.reason for step in judged.steps)}"


@pytest.mark.parametrize(
    ("tried", "expected"),
    [
        (trial(2, 19, 18), "promote: stated activation_gap hook exceeds_cost"),
        (trial(0, 0, 18), "promote: stated knowledge_gap hook exceeds_cost"),
        (trial(10, 14, 20), "promote: stated falls_short hook exceeds_cost"),
        (trial(20, 20, 20), "retire: stated caught_up hook negligible"),
        (trial(0, 0, 0), "store_without_delivering: stated knowledge_gap hook negligible"),
        (trial(12, 12, 1), "store_without_delivering: stated knowledge_gap hook harmful"),
        (trial(5, 5, 9), "not_enough_evidence: stated knowledge_gap hook unclear"),
        (trial(0, 4, 4, of=4), "not_enough_evidence: stated unclear hook unclear"),
        (trial(0, 0, 0, fired=0), "needs_a_trigger: stated knowledge_gap did_not_fire untested"),
    ],
)
def test_what_a_trial_leads_to(tried, expected):
    assert verdict(tried) == expected


def test_nothing_is_promoted_or_retired_on_anybodys_word():
    assert verdict() == "not_enough_evidence: stated untested hook untested"
    assert verdict(because=Rationale.CANNOT_KNOW) == "not_enough_evidence: stated cannot_know hook untested"
    assert verdict(misses=2, occasion="") == "not_enough_evidence: observed missed hook untested"
    assert verdict(occasion="") == "not_enough_evidence: no_occasion untested hook untested"


@pytest.mark.parametrize(
    ("flaw", "reason"),
    [
        ({"trigger": None}, "no_trigger"),
        ({"problem": "slow"}, "trigger_skipped"),
        ({"unreached": "x"}, "unreached"),
    ],
)
def test_a_good_trial_does_not_make_up_for_a_broken_chain(flaw, reason):
    assert verdict(trial(0, 0, 20), **flaw) == f"needs_a_trigger: stated knowledge_gap {reason} exceeds_cost"


def test_a_build_check_has_no_text_to_deliver():
    check = Trigger(TriggerKind.CHECK, "make lint")
    assert verdict(trigger=check) == "store_without_delivering: stated untested build_step enforced"


def test_the_same_effect_pays_for_a_narrow_trigger_or_high_stakes_and_not_for_always():
    tried, always = trial(40, 40, 70, of=100, tokens=100), Trigger(TriggerKind.ALWAYS)
    assert verdict(tried).startswith("promote")
    assert verdict(tried, trigger=always).endswith("below_cost")
    assert verdict(tried, trigger=always, is_low_stakes=False).startswith("promote")


def test_high_stakes_need_more_to_retire():
    assert verdict(trial(20, 20, 20), is_low_stakes=False).startswith("not_enough_evidence")
    assert verdict(trial(80, 80, 80, of=80), is_low_stakes=False).startswith("retire")


def test_a_lesson_that_still_helps_a_good_reader_stays():
    assert verdict(trial(350, 400, 400, of=400)).startswith("promote")


def test_an_arm_that_often_broke_proves_nothing():
    assert verdict(replace(trial(0, 0, 20), delivered=Tally(10, 0, 10))).endswith("hook runs_broke")
    assert not verdict(replace(trial(0, 0, 20), unprompted=Tally(20, 0, 20))).startswith("retire")


def test_a_new_model_that_can_recite_it_does_not_retire_it():
    before = trial(0, 0, 19)
    assert verdict(before, trial(3, 20, 19, reader="new")).startswith("promote: stated activation_gap")
    assert verdict(before, trial(0, 40, 0, of=40, reader="new")).startswith("store_without_delivering")


def test_a_new_model_that_does_it_unprompted_does():
    trials = trial(0, 0, 19), trial(20, 20, 20, reader="new")
    assert verdict(*trials).startswith("retire: stated caught_up")
    assert verdict(*trials, reader="old").startswith("promote")


def test_a_lucky_trial_is_added_to_those_before_it():
    lucky = trial(5, 5, 13)
    assert verdict(lucky).startswith("promote")
    assert verdict(trial(10, 10, 9), lucky).startswith("not_enough_evidence")
    assert verdict(trial(10, 10, 9, version="0"), lucky).endswith("could_be_luck")


def test_trials_of_an_earlier_wording_do_not_count():
    assert verdict(trial(0, 0, 20, version="0")) == "not_enough_evidence: stated untested hook untested"


def test_no_number_of_looks_spends_more_than_the_risk():
    assert sum(risk_at(look) for look in range(1, 10_000)) <= 0.05


def test_simulated_readers():
    command = [sys.executable, SIMULATION, "--worlds", "200"]
    found = json.loads(subprocess.check_output(command))
    for row in found["planted"]:
        assert row["mean_effect"] == pytest.approx(row["delivered"] - row["unprompted"], abs=0.03)
        assert min(row["effect_covered"], row["rate_covered"]) >= 0.89
    assert 0.93 <= sum(row["effect_covered"] for row in found["planted"]) / len(found["planted"]) <= 0.975
    assert found["planted"][1]["promoted"] > 0.75
    rates = {
        way: sum(row[way] for row in found["useless"]) / len(found["useless"])
        for way in ("once", "repeated", "reworded", "uncorrected")
    }
    assert max(rates["once"], rates["repeated"], rates["reworded"]) <= 0.05 < rates["uncorrected"]
