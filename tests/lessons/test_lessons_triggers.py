"""Which expressions may be a trigger."""

import re
import warnings

import pytest

from looseends.lessons.regex_cost import problem_with

QUICK = r"""
git\s+push\s+.*--force
\bgit\b.*\bpush\b.*--force
git.{0,80}push.{0,80}-f
rm\s+(-\w+\s+)*-rf
(?i)drop\s+table
.*migrate.*
\w+=.*x
(\w+\.)+com
(npm|pnpm|yarn)\s+(install|add|i)\b
git\s+push(?!.*--dry-run)
(?:^|[;&|]\s*)sudo\s
curl .*\| *(ba)?sh
^.*a.*b
배포\s+시작
^(?:\w|\d)*b
^(?:a\w|a\d)*b
[](+*]+x
\(a+\)+x
(?#(a+)x{,}
(?x) git \s+ push  # (a+)+x
(?i)^(?-i:ab|AB)+x
\101\0\N{DIGIT ONE}{y}
"""
SLOW = r"""
(a+)+$
(a|a)*b
(a|aa)+$
(a*)*b
(ab|a|b)*c
(\w+\s?)+$
(x+x+)+y
(.*a){12}
(?i)(ab|AB)+x
(?=(a+)+b)
(a?){30}a{30}
(a{1,30}){1,30}b
a{0,99}a{0,99}a{0,99}b
(\uac00+[\uab00-\uad00]+)+x
([\u0400-\u04ff]+)+x
^.*.*.*x
(?m)^[^x]*a[^x]*b[^x]*x
\s*\s*x
a.*b.*c
(?:ab)*(?:ab)*c
(?:){999999999}x
^(?:ab|a[b])*c
(?x) ( a + ) + $
(a+)(?#comment)+$
^(?i:ab|AB)+x
(?P<name>a{1,}){,}b
(?:(?:\b){1000}){1000}x
"""


@pytest.mark.parametrize("expression", QUICK.strip().splitlines())
def test_what_people_write_is_accepted(expression):
    assert problem_with(expression, 4096) is None


@pytest.mark.parametrize("expression", [*SLOW.strip().splitlines(), "a?" * 30 + "x", "(?:a|.)" * 30 + "c"])
def test_what_could_hang_is_refused(expression):
    assert "backtrack" in problem_with(expression, 4096)


def test_a_shorter_text_allows_more():
    assert problem_with("a.*b.*c", 256) is None


@pytest.mark.parametrize(
    ("expression", "words"),
    [
        ("git (push", "not a regular expression"),
        ("a{99999999999}", "not a regular expression"),
        ("(?<=a+)b", "not a regular expression"),
        ("[[:alpha:]]", "not a regular expression"),
        (r"(\w+) \1", "refers back"),
        ("(?P<word>a)(?P=word)", "refers back"),
        ("(a)?(?(1)b|c)", "refers back"),
        ("a" * 501, "longer than"),
        ("^" + "(?:a" * 60 + "){2}" * 60, "backtrack"),
    ],
)
def test_what_cannot_be_compiled_or_judged_is_refused(expression, words):
    assert words in problem_with(expression, 4096)


def test_the_verdict_does_not_depend_on_what_was_compiled_before():
    with warnings.catch_warnings(action="ignore"):
        re.compile("[[:digit:]]")
    assert "not a regular expression" in problem_with("[[:digit:]]", 4096)
