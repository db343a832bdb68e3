"""Each host's documented loading rules. A new host is one module, named here."""

from looseends.audit.hosts import (
    antigravity,
    claude,
    cline,
    codex,
    copilot,
    cursor,
    gemini,
    kiro,
    opencode,
    windsurf,
)

HOSTS = tuple(
    module.HOST
    for module in (claude, codex, gemini, cursor, copilot, windsurf, antigravity, kiro, cline, opencode)
)
