"""The literal values that code gives as defaults, and the ways in which docs write them."""

import math
import re

_NUMBER = r"-?\d[\d_]*+(?:\.\d*+)?"
_FACTOR = rf"(?:{_NUMBER}|time\.(?:Milli|Micro)?(?:[sS]econd|Minute|Hour)\b)"
_PLAIN = (
    rf"""{_FACTOR}(?: ?\* ?{_FACTOR}){{0,4}}|"[\w./:@+-]{{1,60}}"|'[\w./:@+-]{{1,60}}'|[tT]rue|[fF]alse"""
)
_SPAN = r"(?:datetime\.)?timedelta\(\w+=|(?:std::time::)?Duration(?:::from_|\.of)\w+\(|TimeSpan\.From\w+\("
_WRAPPER = r"(?:Some|Ok|Path|String::from|PathBuf::from|time\.Duration|u?int\d*)\("
_ENDING = r"(?:\.(?:to_string|to_owned|into)\(\)|[LlfF]|_?[uif](?:\d\d?|size)| as const)?"
LITERAL = rf"(?:(?:{_SPAN}|{_WRAPPER})(?:{_PLAIN}){_ENDING}\)|(?:{_PLAIN}){_ENDING})"

# Each unit of time, with the stems by which code and docs name it.
_UNITS = {"ms": "ms|milli", "us": "us|micro", "s": "s", "m": "m", "h": "h", "d": "d"}
_SECONDS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600, "d": 86400}
_MULTIPLES = {"k": 2**10, "m": 2**20, "g": 2**30}


def value_of(literal: str) -> str:
    """Return `30s` for `30 * time.Second`, `1000` for `1_000`, and a string without its quotes."""
    if quoted := re.search(r"[\"'](.*)[\"']", literal):
        return quoted[1]
    if truth := re.search(r"\b(?:[tT]rue|[fF]alse)\b", literal):
        return truth[0]
    numbers = [one.replace("_", "").rstrip(".") for one in re.findall(rf"(?<![\w.]){_NUMBER}", literal)]
    amount = numbers[0] if len(numbers) == 1 else f"{math.prod(map(float, numbers)):.15g}"
    unit = re.search(r"(?:time\.(?!Duration|timedelta)|timedelta\(|from_|\.of|\.From)(\w+)", literal)
    return amount + (_unit_of(unit[1]) if unit else "")


def pattern_of(value: str) -> str:
    """Return a pattern for the value as docs may write it: `30s` is also `30 seconds`, or just `30`."""
    quantity = re.fullmatch(r"(\d{1,15}(?:\.\d+)?)(ms|[smhd])?", value)
    if not quantity:
        return rf"(?<![\w./-])(?i:{re.escape(value)})(?!\w|[./:-]\w)"
    amount, unit = float(quantity[1]), quantity[2]
    forms = [re.escape(quantity[1]), re.escape(f"{amount:.15g}"), re.escape(f"{amount:,.15g}")]
    if unit:
        forms += [_scaled(amount * _SECONDS[unit] / size, _UNITS[name]) for name, size in _SECONDS.items()]
    else:
        forms += [_scaled(amount / size, f"{name}i?b") for name, size in _MULTIPLES.items()]
    spelled = "|".join(dict.fromkeys(filter(None, forms)))
    return (
        rf"(?<![\w.-])(?<!\d[,:])(?:{spelled})(?:\.0)?(?:ms|[smhd](?:0[ms])*|[kKMG]i?B?)?(?!\w|[.,:]\d|-\w)"
    )


def _scaled(amount: float, stems: str) -> str:
    return rf"{amount:.0f} ?(?i:{stems})[a-z]*" if amount >= 1 and amount.is_integer() else ""


def _unit_of(word: str) -> str:
    return next((unit for unit, stems in _UNITS.items() if re.match(stems, word.lower())), "")
