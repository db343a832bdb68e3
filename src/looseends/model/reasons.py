"""Why a candidate is withheld. Outside scripts read these codes, so they never change meaning."""

from enum import StrEnum
from typing import Self


class Stage(StrEnum):
    COMPLETE = "S0"
    TRACEABLE = "S1"
    STATED = "S2"
    FRESH = "S3"
    UNCANCELLED = "S4"


class Reason(StrEnum):
    """A code, its stage and its meaning."""

    stage: Stage
    meaning: str

    def __new__(cls, code: str, stage: Stage, meaning: str) -> Self:
        reason = str.__new__(cls, code)
        reason._value_ = code
        reason.stage = stage
        reason.meaning = meaning
        return reason

    INCOMPLETE = "incomplete", Stage.COMPLETE, "a leg or the difference is missing"
    UNTRACEABLE = "untraceable", Stage.TRACEABLE, "a leg cites no commit, record or line"
    INFERRED = "inferred", Stage.STATED, "nobody stated the expectation"
    UNSETTLED = "unsettled", Stage.STATED, "the decision is not in force"
    VANISHED_USE = "vanished_use", Stage.STATED, "the code stopped using the name but never declared it"
    LOOK_ALIKE = "look_alike", Stage.STATED, "the text only resembles the retired name"
    RETURNED = "returned", Stage.FRESH, "the thing exists again, or still does elsewhere"
    DERIVED_NAME = "derived_name", Stage.FRESH, "the thing still exists under a derived spelling"
    STALE = "stale", Stage.FRESH, "the evidence is too old and cannot be read again"
    IGNORED = "ignored", Stage.UNCANCELLED, "the settings say never to list this subject"
    DISMISSED = "dismissed", Stage.UNCANCELLED, "somebody marked the finding as wrong"
    CONTRACT = "contract", Stage.UNCANCELLED, "somebody outside depends on it"
    PRESERVED = "preserved", Stage.UNCANCELLED, "it is kept on purpose"
    DEFERRED = "deferred", Stage.UNCANCELLED, "the work is put off until later"
    KEEP_NOTE = "keep_note", Stage.UNCANCELLED, "the line itself says that the thing is kept"
    HISTORICAL_FILE = "historical_file", Stage.UNCANCELLED, "the file records the past or a plan"
    SHIM = "shim", Stage.UNCANCELLED, "the code keeps the old name working, or warns about it"
    REMOVAL_TEST = "removal_test", Stage.UNCANCELLED, "the test checks the removal or its shim"
    HISTORY = "history", Stage.UNCANCELLED, "the passage tells of the change"
    GENERATED = "generated", Stage.UNCANCELLED, "the path is now generated or local, and ignored"
    NAMESAKE = "namesake", Stage.UNCANCELLED, "the name here belongs to something else"
    WRITTEN_LATER = "written_later", Stage.UNCANCELLED, "the line was written after the removal"
    WEAK_EVIDENCE = "weak_evidence", Stage.UNCANCELLED, "too little ties the line to the retired thing"
