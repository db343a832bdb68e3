"""The plugin, the GitHub Action and the pre-commit manifest."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import pytest
from repos import MANIFEST

from looseends.model.commands import COMMANDS
from looseends.version import VERSION

ROOT = Path(__file__).parents[2]
ACTION = (ROOT / "action.yml").read_text()
SCRIPTS = [dedent(script) for script in re.findall(r"run: \|\n((?: {8}.*\n)+)", ACTION)]


def loaded(file):
    return json.loads(file.read_text())


def test_the_plugin_has_what_install_writes(repo, le):
    le("install", "claude", "--mcp")
    assert loaded(ROOT / "plugin/hooks/hooks.json") == loaded(repo.root / ".claude/settings.json")
    assert loaded(ROOT / "plugin/.mcp.json") == loaded(repo.root / ".mcp.json")
    assert loaded(ROOT / "plugin/.claude-plugin/plugin.json")["version"] == VERSION


def test_the_skill_names_real_commands_and_options(le):
    calls = re.findall(
        r"`looseends ([a-z]+(?: [a-z]+)?)(.*?)`", (ROOT / "plugin/skills/looseends/SKILL.md").read_text()
    )
    assert calls and {command for command, _ in calls} <= {one.usual_name for one in COMMANDS}
    for command, rest in calls:
        assert all(option in le(*command.split(), "--help") for option in re.findall(r"--\w+", rest))


def test_the_manifests_entry_reports_without_failing(repo, le):
    repo.drop_flag({"a.md": "Run `acme --legacy-import`."})
    repo.git("reset", "--soft", "HEAD~")
    entry = re.search("entry: looseends (.*)", (ROOT / ".pre-commit-hooks.yaml").read_text())[1]
    assert "a.md:1" in le(*entry.split())


@pytest.fixture
def action(repo, tmp_path):
    """The action's last step, on a pull request as GitHub checks it out: merged into its base."""
    flags = [f'parser.add_argument("--{flag}")\n' for flag in ("verbose", "legacy-import", "fast-path")]
    docs = {"old.md": "Run `acme --fast-path`.", "new.md": "Run `acme --legacy-import`."}
    repo.change(MANIFEST | docs | {"acme/cli.py": "".join(flags)}, {"acme/cli.py": "".join(flags[:2])})
    repo.git("switch", "--create", "topic")
    repo.commit({"acme/cli.py": flags[0]})
    repo.git("switch", "--detach", "main")
    repo.git("merge", "--no-ff", "--no-edit", "topic")
    (tmp_path / "looseends").symlink_to(sys.prefix)
    runner = {"RUNNER_TEMP": str(tmp_path), "GITHUB_STEP_SUMMARY": str(tmp_path / "summary")}

    def run(**inputs):
        given = {"base": "main", "max_open": "", "path": "."} | inputs
        names = re.findall(r"(\w+): \$\{\{ inputs\.(\S+) }}", ACTION)
        env = os.environ | runner | {variable: given[name.replace("-", "_")] for variable, name in names}
        command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", SCRIPTS[-1]]
        return subprocess.run(command, cwd=repo.root, env=env, capture_output=True, text=True)

    return run


def test_the_action_annotates_what_the_pull_request_left(action, tmp_path):
    done = action()
    assert done.returncode == 0 and re.findall("::warning file=(.*?),", done.stdout) == ["new.md"]
    assert "new.md" in (tmp_path / "summary").read_text()
    assert (action(max_open="0").returncode, action(max_open="1").returncode) == (1, 0)
    assert "old.md" in action(base="").stdout


@pytest.mark.parametrize("name", ["base", "max_open", "path"])
def test_an_input_stays_text(action, repo, name):
    assert len(SCRIPTS) == ACTION.count("run:") and "${{" not in "".join(SCRIPTS)
    done = action(**{name: '"; touch ran; $(touch ran) --help'})
    assert done.returncode == 2 and "touch ran" in done.stderr and not (repo.root / "ran").exists()
