"""Parses a setting, its value and its unit from a sentence."""

import re

from looseends.model.decisions import Assignment
from looseends.text.cues import Cues
from looseends.text.decoding import normalized
from looseends.text.environments import ENVIRONMENT, bare, environment_in, scope_in
from looseends.text.words import without_possessive, words_of

_NUMBER = r"(?P<number>[-+$€₩]?\d++(?:[.,:]\d++)*+)"
_CUES = Cues("assignments", parts={"number": lambda _: _NUMBER, "environment": lambda _: ENVIRONMENT})
_LABEL = re.compile(r"[\[(]?([\w -]{1,40}?)(?:[\])]:?|:| [—–-]) +")


def assignment_in(sentence: str, heading: str | None = None) -> Assignment | None:
    """Return the value that a sentence sets, if any. `heading` is the default environment."""
    opening_scope, sentence = _opening(" ".join(normalized(sentence[:500]).replace("**", "").split()))
    found = next(filter(None, (form.search(sentence) for form in _CUES.forms("forms"))), None)
    if found is None or _CUES.found("denial", sentence[: found.end()]) or sentence.endswith("?"):
        return None
    parts = found.groupdict()
    form = next(form for form in ("number", "code", "quoted", "word") if parts.get(form))
    setting = bare(parts["setting"].replace("`", "").strip())
    closing = _CUES.pattern("scope_last").match(sentence, found.end())
    scopes = list(filter(None, (opening_scope, scope_in(closing["scope"] if closing else None))))
    if not any(map(environment_in, (setting, *scopes))):
        around = f"{sentence[: found.start(form)]} … {sentence[found.end(form) :]}"
        scopes += filter(None, [environment_in(around) or heading])
    name = f"{setting} in {' '.join(scopes)}" if scopes else setting
    return Assignment(name, parts[form], parts.get("unit"))


def key_of(setting: str) -> frozenset[str]:
    """Return a setting's comparison key: its words, whatever their order or identifier style."""
    return frozenset(map(without_possessive, words_of(bare(setting)))) - set(words_of("setting value"))


def _opening(sentence: str) -> tuple[str | None, str]:
    """Return the scope in "For staging, …" or "Production: …", and the rest."""
    sentence = _CUES.pattern("preamble").sub("", sentence)
    if first := _CUES.pattern("scope_first").match(sentence):
        return scope_in(first["scope"]), sentence[first.end() :]
    if (label := _LABEL.match(sentence)) and (environment := environment_in(label[1])):
        rest = sentence[label.end() :]
        if any(form.search(rest) for form in _CUES.forms("forms")):
            return environment, rest
    return None, sentence
