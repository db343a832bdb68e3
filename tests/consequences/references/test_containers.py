import pytest

from looseends.consequences.files.document import Document
from looseends.consequences.references.kinds.containers.builds import settings_in

COMPOSE = """
    services:
      web:
        image: acme
        depends_on: {db: {condition: service_healthy}}
        links: ["db:database"]
        network_mode: service:db
      db:
        image: postgres
"""
RENAMED = COMPOSE.replace("  db:\n", "  store:\n")
OWN_LINES = {"compose.yaml:4", "compose.yaml:5", "compose.yaml:6"}


def first_lines(files):
    return {f"{path}:{text.count(chr(10)) + 1}" for path, text in files.items()}


def test_a_renamed_service(repo):
    stale = {
        "Makefile": "DC := docker compose -f compose.yaml\nshell:\n\t@$(DC) exec -u root db psql",
        "justfile": "logs:\n  podman-compose logs -f web db",
        "README.md": "Run `docker-compose up -d db` first.",
        "docs/dev.md": "Compose starts the `db` service.",
        "up.sh": "$COMPOSE run --rm \\\n  db psql",
        "compose.override.yaml": "services:\n  db: {ports: ['5432:5432']}",
        ".devcontainer/devcontainer.json": '{"dockerComposeFile": "../compose.yaml", "service": "db"}',
        ".env.example": "DATABASE_URL=postgres://user:secret@db/app",
        "app/settings.py": 'HOST = os.getenv("DB_HOST", "db")',
        "deploy/nginx.conf": "upstream app {\n  server db:8000; }",
        "Caddyfile": "reverse_proxy db:8000",
        "prometheus.yml": "- targets: ['db:9187']",
    }
    fine = {
        "a.sh": "docker compose exec web rails db\ndocker compose run -u db web\ndocker compose up # db",
        "b.sh": "docker compose -f compose.prod.yaml up db\ncurl http://db.example.com postgres://db:a@b/db",
        "compose.prod.yaml": "services:\n  cache: {image: redis}",
        "examples/a/compose.yaml": COMPOSE,
        "examples/a/README.md": "Run `docker compose up db`.",
        "docs/api.md": "The container has a `db` folder.",
        "app/main.py": "connect(host=db)",
        "docs/guide.md": "Run docker compose up and wait for the db to start.",
    }
    repo.change({"compose.yaml": COMPOSE} | stale | fine, {"compose.yaml": RENAMED})
    assert set(repo.listed()["db"]) == set(repo.listed(base="HEAD~1")["db"]) == OWN_LINES | first_lines(stale)


@pytest.mark.parametrize(
    ("after", "listed"),
    [
        ({"compose.yaml": RENAMED + "        container_name: db\n"}, OWN_LINES),
        ({"compose.yaml": RENAMED, "compose.db.yaml": "services:\n  db: {image: postgres}"}, set()),
        ({"compose.yaml": RENAMED, "k8s.yaml": "kind: Service\nmetadata:\n  name: db\n"}, OWN_LINES),
    ],
)
def test_a_host_may_live_on(repo, after, listed):
    repo.change({"compose.yaml": COMPOSE, ".env": "DB_HOST=db"}, after)
    assert set(repo.listed().get("db", ())) == listed


DOCKERFILE = """
    ARG VERSION=1
    FROM python:${VERSION} AS builder
    FROM nginx AS nginx
    FROM builder AS test
    COPY --from=builder /a /a
"""
ACTION = "jobs:\n  a:\n    steps:\n    - uses: docker/build-push-action@v6\n      with:\n        "


def test_a_renamed_stage(repo):
    stale = {
        "Makefile": "image:\n\tdocker buildx build \\\n\t  --target=builder .",
        "compose.yaml": "services:\n  web:\n    build: {context: ., target: builder}",
        ".github/workflows/ci.yml": ACTION + "target: builder",
    }
    fine = {
        "a.sh": "cmake --build . --target builder\ndocker build --target builder web",
        "b.sh": "docker build -f web/Dockerfile --target builder .",
        "web/Dockerfile": DOCKERFILE,
    }
    after = DOCKERFILE.replace("AS builder", "AS base").replace("AS nginx", "AS proxy")
    repo.change({"Dockerfile": DOCKERFILE} | stale | fine, {"Dockerfile": after})
    listed = {name: set(places) for name, places in repo.listed().items()}
    assert listed == {"builder": {"Dockerfile:4", "Dockerfile:5"} | first_lines(stale)}


def test_a_renamed_build_argument(repo):
    stale = {
        "README.md": "Run `docker build --build-arg VERSION=2 .`",
        "compose.yaml": "services:\n  web:\n    build:\n      args: [VERSION=2]",
        ".devcontainer.json": '{"build": {"dockerfile": "Dockerfile", "args": {"VERSION": "2"}}}',
        ".github/workflows/ci.yml": ACTION + "build-args: |\n          A=1\n          VERSION=2",
    }
    after = {"Dockerfile": DOCKERFILE.replace("ARG VERSION", "ARG PYTHON")}
    repo.change({"Dockerfile": DOCKERFILE, "a.sh": "echo $VERSION"} | stale, after)
    assert set(repo.listed()["VERSION"]) == {"Dockerfile:2"} | first_lines(stale)


def test_what_a_bake_file_asks_for():
    text = 'target "app" {\n  context = "api"\n  args = {\n    VERSION = "2"\n  }\n  target = "builder"\n}\n'
    found = settings_in(Document("docker-bake.hcl", "", text, historical=False, cache=None))
    assert [(what, name.text, files) for what, name, files in found] == [
        ("argument", "VERSION", ["api/Dockerfile"]),
        ("target", "builder", ["api/Dockerfile"]),
    ]
