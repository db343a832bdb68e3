"""The tokens that each host spends on every session."""

from collections.abc import Iterator, Sequence

from looseends.audit import lesson_chains
from looseends.audit.hosts.host import Host
from looseends.audit.model import Load, LoadedFile, LoadTrigger, Truncation
from looseends.audit.references import COMMENT
from looseends.audit.routes import Route, first_unread_line
from looseends.audit.survey import Survey, is_vendored
from looseends.model.lessons import Lesson, TriggerKind
from looseends.text.tokens import tokens_in


def load_of(survey: Survey, host: Host, ours: Sequence[Lesson]) -> Load:
    shares = {
        path: LoadedFile(route.chain[0] if route.hops == 0 else path, tokens_in(_text(survey, host, route)))
        for path, route in survey.routes[host.name].items()
        if route.entry.terminator is LoadTrigger.ALWAYS and route.is_in_context
    }
    for entry in survey.entries[host.name]:
        if entry.listing:
            share = LoadedFile(entry.path, tokens_in(entry.listing), is_description=True)
            shares.setdefault(survey.tree.files[entry.path], share)
    files = list(shares.values())
    if host.name in survey.our_hooks:
        always = lesson_chains.with_trigger(TriggerKind.ALWAYS, ours)
        files += (LoadedFile(lesson_chains.path_of(lesson), tokens_in(lesson.text)) for lesson in always)
    files.sort(key=lambda share: (-share.tokens, share.path))
    return Load(host.name, sum(share.tokens for share in files), tuple(files))


def truncations_in(survey: Survey) -> Iterator[Truncation]:
    """Yield the files that a host cuts short, but not those below them, of which it reads nothing."""
    for host, entries in survey.entries.items():
        for entry in entries:
            is_project_file = not is_vendored(entry.path) and "/." not in f"/{entry.path}"
            if entry.byte_budget and is_project_file and (line := first_unread_line(entry, survey.tree)):
                yield Truncation(entry.path, line, host, entry.limit)


def _text(survey: Survey, host: Host, route: Route) -> str:
    entry, path = route.entry, route.chain[-1]
    if route.hops == 0 and entry.byte_budget is not None:
        return survey.tree.text(path).encode()[: entry.byte_budget].decode(errors="ignore")
    text = entry.text or survey.tree.page(path).body
    return COMMENT.sub("", text) if host.strips_comments else text
