"""Comparing values as people write them: 30 minutes is `1800s`, and `0.5h`."""

import re
from fractions import Fraction

from looseends.text.cues import Cues

CUES = Cues("values", flags=0)
_TIME = {units: Fraction(size) for size, units in CUES.table("time")}
_SIZES = (
    "b byte",
    "k kb ki kib kilobyte",
    "mb mi mib megabyte",
    "g gb gi gib gigabyte",
    "tb ti tib terabyte",
)
_SHARES = {"% percent pct": Fraction(1, 100), "ratio fraction": Fraction(1)}
# People write "MB" for either kind of megabyte, so each is a scale of its own.
_SCALES = [
    {unit: Fraction(size) for units, size in scale.items() for unit in units.split()}
    for scale in (
        _TIME,
        _SHARES,
        *({units: Fraction(base**power) for power, units in enumerate(_SIZES)} for base in (1000, 1024)),
    )
]
_NUMBER = re.compile(r"-?\d{1,18}(?:\.\d{1,18})?")
_SWITCHES = {word: value for value, words in CUES.table("switches") for word in words.split()}


def unit_named(word: str | None) -> str | None:
    spellings = (word.lower(), word.lower().removesuffix("s")) if word else ()
    return next((unit for unit in spellings for scale in _SCALES if unit in scale), None)


def differs(decided: str, decided_unit: str | None, given: str, given_unit: str | None) -> bool:
    """Whether the values differ however their units are read. False if they cannot be compared."""
    one, other = _number(decided), _number(given)
    if one is None or other is None:
        is_comparable = decided[:1].isdigit() == given[:1].isdigit()
        return is_comparable and _word(decided) != _word(given)
    unit, other_unit = unit_named(decided_unit), unit_named(given_unit)
    if unit is None and other_unit is None:
        return one != other
    return any(scales := [s for s in _SCALES if {unit, other_unit} - {None} <= s.keys()]) and not any(
        _readings(one, unit, scale) & _readings(other, other_unit, scale) for scale in scales
    )


def _readings(number: Fraction, unit: str | None, scale: dict[str, Fraction]) -> set[Fraction]:
    """Return the amounts that a number may stand for. Without a unit, it may be in any of the scale's."""
    return {number * size for size in ([scale[unit]] if unit else scale.values())}


def _number(text: str) -> Fraction | None:
    digits = re.sub(r"[,_](?=\d{3}(?!\d))", "", text.lstrip("+$€₩"))
    return Fraction(digits) if _NUMBER.fullmatch(digits) else None


def _word(text: str) -> str:
    return _SWITCHES.get(text.lower(), text.lower())
