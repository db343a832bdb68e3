from textwrap import dedent

import pytest

CI = ".github/workflows/ci.yml"
WORKFLOW = """
    name: Unit Tests
    on: push
    jobs:
      build:
        outputs:
          tag: ${{ steps.meta.outputs.version }}
        steps:
          - id: meta
            run: echo "version=1" >> "$GITHUB_OUTPUT"
      lint:
        steps:
          - id: meta
            run: ./meta.sh >> "$GITHUB_OUTPUT"
          - run: echo ${{ steps.meta.outputs.version }} ${{ needs.never.result }}
      publish:
        needs: [build, lint]
        if: needs['lint'].result == 'success'
        steps:
          - run: echo ${{ needs.build.outputs.tag }}
"""
OTHERS = {
    ".github/workflows/deploy.yml": """
        on:
          workflow_run:
            workflows: ["Unit Tests"]
        jobs:
          build: {}
          ship: {needs: build}
    """
}


@pytest.mark.parametrize(
    ("old", "new", "listed"),
    [
        ("  build:", "  compile:", {"build": [f"{CI}:16", f"{CI}:19"]}),
        ("[build, lint]", "build", {"lint": [f"{CI}:17"]}),
        ("tag: ", "label: ", {"tag": [f"{CI}:19"]}),
        ("id: meta", "id: info", {"meta": [f"{CI}:6"]}),
        ('"version=1"', '"release=1"', {"version": [f"{CI}:6"]}),
        ("Unit Tests", "Checks", {"Unit Tests": [".github/workflows/deploy.yml:3"]}),
        ('echo "version=1"', "./meta.sh", {}),
        ("  build:", "  compile: [", {}),
    ],
)
def test_github_jobs(repo, old, new, listed):
    repo.change({CI: WORKFLOW} | OTHERS, {CI: WORKFLOW.replace(old, new, 1)})
    assert repo.listed() == repo.listed(base="HEAD~1") == listed


def test_a_job_in_docs(repo):
    page = "In CI, the `lint` job runs.\n\nRun `act -j lint`.\n\nRun `lint`.\n\nQueue the `lint` job.\n"
    repo.change({CI: "jobs:\n  lint: {}\n", "AGENTS.md": page}, {CI: "jobs:\n  style: {}\n"})
    assert repo.listed() == {"lint": ["AGENTS.md:1", "AGENTS.md:3"]}


def test_an_actions_inputs_and_outputs(repo):
    action = """
        inputs:
          token: {}
        outputs:
          path: {}
        runs:
          using: composite
          steps:
            - run: echo ${{ inputs.token }}
    """
    steps = """
        jobs:
          test:
            steps:
              - uses: actions/checkout@v4
                with: {token: a}
              - id: setup
                uses: {}
                with:
                  token: a
              - run: echo ${{ steps.setup.outputs.path }}
    """
    sample = dedent(steps).replace("{}", "acme/setup@v1")
    readme = f"```yaml{sample}```\n\n## Inputs\n\n| `token` | A token |\n"
    before = {"action.yml": action, CI: steps.replace("{}", "./"), "README.md": readme}
    repo.change(before, {"action.yml": action.replace("token:", "key:").replace("path:", "folder:")})
    assert {name: sorted(places) for name, places in repo.listed().items()} == {
        "token": [f"{CI}:9", "README.md:10", "README.md:16", "action.yml:8"],
        "path": [f"{CI}:10", "README.md:11"],
    }


def test_a_called_and_a_dispatched_workflow(repo):
    called = """
        on:
          workflow_dispatch:
            inputs: {region: {}}
          workflow_call:
            inputs: {stage: {}}
            secrets: {key: {}}
            outputs: {url: {}}
    """
    caller = """
        jobs:
          deploy:
            uses: ./.github/workflows/deploy.yml
            with: {stage: a}
            secrets: {key: a}
          tell:
            needs: deploy
            if: needs.deploy.outputs.url
    """
    path, command = ".github/workflows/deploy.yml", "gh workflow run deploy.yml -f region=eu"
    repo.change({path: called, CI: caller, "ship.sh": command}, {path: "on: [workflow_call]"})
    assert repo.listed() == {
        "stage": [f"{CI}:4"],
        "key": [f"{CI}:5"],
        "url": [f"{CI}:8"],
        "region": ["ship.sh:1"],
    }


GITLAB = """
    include:
      - local: /ci/*.yml
    stages: [check, ship]
    deploy:
      stage: ship
      extends: .base
      needs:
        - job: unit
        - {job: unit, project: other/project}
      script:
        - !reference [.base, script]
"""
INCLUDED = ".base: {script: [a]}\nunit: {stage: check}\n"


def test_gitlab(repo):
    after = {".gitlab-ci.yml": GITLAB.replace("[check", "[verify"), "ci/a.yml": "tests: {stage: check}\n"}
    repo.change({".gitlab-ci.yml": GITLAB, "ci/a.yml": INCLUDED}, after)
    assert repo.listed() == {
        ".base": [".gitlab-ci.yml:6", ".gitlab-ci.yml:11"],
        "unit": [".gitlab-ci.yml:8"],
        "check": ["ci/a.yml:1"],
    }


@pytest.mark.parametrize(
    "moved", [{"ci/b.yml": INCLUDED}, {".gitlab-ci.yml": GITLAB.replace("local: /ci/*", "remote: a")}]
)
def test_a_gitlab_job_may_move_to_another_file(repo, moved):
    repo.change({".gitlab-ci.yml": GITLAB, "ci/a.yml": INCLUDED}, {"ci/a.yml": "other: {}\n"} | moved)
    assert repo.listed() == {}


def test_other_services(repo):
    circle = """
        jobs:
          unit: {}
        workflows:
          main:
            jobs:
              - unit
              - ship: {requires: [unit]}
    """
    azure = "jobs:\n- job: Build\n- job: Ship\n  dependsOn: Build\n"
    repo.change(
        {".circleci/config.yml": circle, "azure-pipelines.yml": azure},
        {
            ".circleci/config.yml": circle.replace("unit:", "tests:"),
            "azure-pipelines.yml": azure.replace("job: Build", "job: Make"),
        },
    )
    assert repo.listed() == {
        "unit": [".circleci/config.yml:6", ".circleci/config.yml:7"],
        "Build": ["azure-pipelines.yml:4"],
    }
