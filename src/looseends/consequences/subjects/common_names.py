"""Well-known programs, flags and variables, which a project can stop using but cannot retire."""

from looseends.consequences.project import Project
from looseends.text import identifiers

PROGRAMS = frozenset(
    """ansible apk apt apt-get aws az bandit bash black brew bun bundle cargo cat certbot choco
    claude cmake codex composer conda coverage cp curl deno dnf docker docker-compose dotnet
    eslint find flake8 gcc gcloud gem gh git go golangci-lint gpg gradle grep gunicorn hatch helm
    heroku isort java javac jest jq kubectl ls make mkdocs mocha mvn mypy mysql node nox npm npx
    openssl pacman pdm pip pip3 pipenv pipx pnpm podman poetry pre-commit prettier psql py.test
    pylint pytest python python3 rm rsync ruff rustc rustup sed sh sphinx-build ssh systemctl tar
    terraform tox tsc twine uv uvicorn uvx venv virtualenv vitest webpack wget yarn yum""".split()
)
FLAGS = frozenset(
    f"--{name}"
    for name in """all build cache check clean color config debug dev dir env exclude file
    filter fix force format global host ignore include init input install json key list local mode
    name output path port prefix quiet recursive release reload rm root save silent
    strict target test timeout type upgrade url user verbose watch yes""".split()
)
_VARIABLES = frozenset(
    """APPDATA BROWSER CI CFLAGS COLORTERM COLUMNS DEBUG DISPLAY EDITOR FORCE_COLOR GOARCH GOOS
    GOPATH HOME HOSTNAME LANG LDFLAGS LOCALAPPDATA NO_COLOR PAGER PATH PWD SHELL SOURCE_DATE_EPOCH
    SSLKEYLOGFILE TEMP TERM TMP TMPDIR TZ USER USERNAME USERPROFILE VIRTUAL_ENV VISUAL
    CONTENT_LENGTH CONTENT_TYPE PATH_INFO QUERY_STRING REMOTE_ADDR REQUEST_METHOD SCRIPT_NAME OUT_DIR
    SERVER_NAME""".split()
)
_VARIABLE_PREFIXES = frozenset(
    """anthropic aws azure bundle cargo conda django docker gh git github google java kubernetes lc ld
    mariadb mysql node npm openai otel pip postgres pytest
    rust ssh ssl travis uv xdg""".split()
)
_MODEL_VENDORS = frozenset("cohere deepseek gemini groq mistral openrouter together voyage xai".split())


def is_shared_variable(name: str, project: Project) -> bool:
    """Whether the system or a dependency also reads this environment variable."""
    if name.endswith("_API_KEY") and name.partition("_")[0].lower() in _MODEL_VENDORS:
        return True
    prefix = next(iter(identifiers.parts(name)), "")
    if prefix in project.identity.names:
        return False
    known = name in _VARIABLES or name.endswith("_PROXY") or name.startswith(("PYTHON", "HTTP_"))
    return known or prefix in _VARIABLE_PREFIXES or prefix in project.identity.dependencies
