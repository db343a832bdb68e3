"""Telling a translated page by its path."""

import re
from functools import cache

_LANGUAGES = (
    "ar az bg bn ca cs da de el es fa fi fr he hi hu id it ja ko nl no pl pt ro ru sk sr sv th tr uk ur vi zh"
    " cn jp kr tw"
)
_TAG = rf"(?i:{'|'.join(_LANGUAGES.split())})(?:[-_][A-Za-z]{{2,4}})?"
# `docs/ja/cli.md`, `i18n/zh-CN/cli.md`, `README.ko.md`, `README_zh-CN.md`
_TRANSLATED = re.compile(
    rf"(?:^|(?<=/))(?:(?:i18n|locales?|translations?)/)?{_TAG}/|[._-]{_TAG}(?=\.\w+(?:#|$))"
)
_ENGLISH = re.compile(r"(?:^|(?<=/))en(?:[-_][A-Za-z]{2})?/|\.en(?=\.\w+(?:#|$))")


@cache
def is_translated(path: str) -> bool:
    return _TRANSLATED.search(path) is not None


@cache
def without_language(path: str) -> str:
    """Return what a page's path has in common with those of its translations."""
    return _ENGLISH.sub("", _TRANSLATED.sub("", path))
