"""The tokens that each host spends on every session."""

from collections.abc import Iterator, Sequence

from looseends.audit import lesson_chains
from looseends.audit.hosts.host import Host
from looseends.audit.model import Load, Share, Terminator, Truncation
from looseends.audit.references import COMMENT
from looseends.audit.routes import Route, first_unread_line
from looseends.audit.survey import Survey, is_foreign
from looseends.model.lessons import Lesson, TriggerKind
from looseends.text.tokens import tokens_in


def load_of(survey: Survey, host: Host, ours: Sequence[Lesson]) -> Load:
    shares = {
        path: Share(route.chain[0] if route.hops == 0 else path, tokens_in(_text(survey, host, route)))
        for path, route in survey.routes[host.name].items()
        if route.entry.terminator is Terminator.ALWAYS and route.is_in_context
    }
    for entry in survey.entries[host.name]:
        if entry.listing:
            shares.setdefault(
                survey.tree.files[entry.path], Share(entry.path, tokens_in(entry.listing), True)
            )
    files = list(shares.values())
    if host.name in survey.our_hooks:
        always = lesson_chains.having(TriggerKind.ALWAYS, ours)
        files += (Share(lesson_chains.path_of(lesson), tokens_in(lesson.text)) for lesson in always)
    files.sort(key=lambda share: (-share.tokens, share.path))
    return Load(host.name, sum(share.tokens for share in files), tuple(files))


def truncations_in(survey: Survey) -> Iterator[Truncation]:
    """Once a file has used up the allowance, those in the folders below add nothing to the complaint."""
    for host, entries in survey.entries.items():
        for entry in entries:
            is_workplace = not is_foreign(entry.path) and "/." not in f"/{entry.path}"
            if entry.room and is_workplace and (line := first_unread_line(entry, survey.tree)):
                yield Truncation(entry.path, line, host, entry.limit)


def _text(survey: Survey, host: Host, route: Route) -> str:
    entry, path = route.entry, route.chain[-1]
    if route.hops == 0 and entry.room is not None:
        return survey.tree.text(path).encode()[: entry.room].decode(errors="ignore")
    text = entry.text or survey.tree.page(path).body
    return COMMENT.sub("", text) if host.strips_comments else text
