"""Help, completion, and manners in a terminal or a pipe."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
from contextlib import suppress

import click
import pytest
from manual import calls_in, commands, parse

import looseends
from looseends.cli.help import GROUPS
from looseends.model.commands import COMMANDS, DAILY, SPELLINGS

LOOSEENDS = [sys.executable, "-m", "looseends"]
EVERY_COMMAND = dict(commands())
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal or a POSIX pipe")


@pytest.mark.parametrize("name", EVERY_COMMAND)
def test_each_command_explains_its_options_and_has_examples_that_parse(name, le):
    options = (one for one in EVERY_COMMAND[name].params if isinstance(one, click.Option))
    assert [one.name for one in options if not re.fullmatch(r"[A-Z].*\.", one.help or "")] == []
    body, _, examples = le(*name.split()[1:], "--help").partition("\n\nExamples:\n")
    assert examples and "Example" not in body
    for example in examples.splitlines():
        [call] = calls_in(example)
        row = SPELLINGS.get(name.removeprefix("looseends "))
        assert parse(call).startswith(f"looseends {row.usual_name}" if row else name)


@pytest.mark.parametrize(
    "line", ["scna", "scan --nope", "-C x lesson add", "scan --on Friday", "gate replay a b", "install vim"]
)
def test_an_example_that_is_wrong_does_not_parse(line):
    with pytest.raises(click.UsageError):
        parse(line.split())


def listed(text):
    return dict(re.findall(r"(?m)^  ([a-z][a-z-]+)  +([A-Z].*)$", text))


def test_help_is_short_and_gives_each_command_one_line(le):
    top = listed(le("--help"))
    assert list(top) == [*DAILY, *GROUPS] and len(top) <= 20
    shown = top | {
        f"{group} {name}": text for group in GROUPS for name, text in listed(le(group, "-h")).items()
    }
    assert shown.keys() == {*DAILY, *GROUPS, *(one.name for one in COMMANDS)}
    assert all(shown[name] == SPELLINGS[name].summary for name in shown.keys() - GROUPS.keys())


@pytest.mark.parametrize("row", [one for one in COMMANDS if one.alias], ids=lambda one: one.alias)
def test_both_spellings_are_one_command(le, row):
    short, grouped = (le(*spelling.split(), "--help") for spelling in (row.alias, row.name))
    assert short.startswith(f"Usage: looseends {row.alias} ")
    assert short.partition("\n\n")[2] == grouped.partition("\n\n")[2]


def test_help_imports_no_command():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *LOOSEENDS[1:], "-h"], capture_output=True, text=True, check=True
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "click" in imported
    assert imported.isdisjoint({"mcp", "starlette", "rich", "looseends.services", "looseends.cli.options"})


def test_the_version_is_the_package_s(le):
    assert le("--version") == f"looseends {looseends.__version__}\n"


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("scna", "scan"),
        ("SCAN", "scan"),
        ("instal", "install"),
        ("lessons", "lesson"),
        ("acept", "decision accept"),
        ("task dorp", "drop"),
    ],
)
def test_a_mistyped_command_suggests_the_nearest(le, typed, meant):
    assert f"Did you mean '{meant}'?" in le.refuses(*typed.split())


def test_nothing_is_suggested_for_what_is_like_no_command(le):
    assert le.refuses("zzz") == "looseends: No such command 'zzz'. See `looseends --help`.\n"


@pytest.mark.parametrize("group", ["gate", *GROUPS])
def test_a_group_alone_points_to_its_help(le, group):
    assert le.refuses(group) == f"looseends: Missing command. See `looseends {group} --help`.\n"


@posix_only
@pytest.mark.parametrize("line", ["--help", "scan", "list --json", "completion zsh", "report --output -"])
def test_a_closed_pipe_ends_quietly(repo, line):
    repo.drop_flag({"a.md": "Run `acme --legacy-import`."})
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*LOOSEENDS, *line.split()], cwd=repo.root, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def on_a_terminal(command, folder, typed="", **variables):
    import pty

    ours, theirs = pty.openpty()
    env = os.environ | {"TERM": "xterm", "NO_COLOR": ""} | variables
    with subprocess.Popen(command, cwd=folder, env=env, stdin=theirs, stdout=theirs, stderr=theirs):
        os.close(theirs)
        os.write(ours, typed.encode())
        shown = b""
        with suppress(OSError):  # how Linux says that the other side has closed
            while more := os.read(ours, 2**16):
                shown += more
    os.close(ours)
    return shown.decode()


@posix_only
def test_no_color_is_honoured_by_all_that_has_colour(repo, le):
    repo.drop_flag({"AGENTS.md": "Run `acme --legacy-import`. See [this](gone.md)."})
    le("install", "claude")
    le("brief", "--path", "AGENTS.md")
    impatient = "import looseends.cli.output as o, looseends.cli as c; o._PATIENCE = 0; c.main()"
    colour = re.compile(r"\x1b\[[\d;]*m")
    for line in ("scan", "list", "why -- --legacy-import", "audit", "doctor", "effects"):
        command = [sys.executable, "-c", impatient, *line.split()]
        assert colour.search(on_a_terminal(command, repo.root)), line
        assert not colour.search(on_a_terminal(command, repo.root, NO_COLOR="1")), line


@pytest.fixture
def shell(monkeypatch, tmp_path):
    """Find a shell, in which `looseends` is on the PATH."""
    monkeypatch.setenv("PATH", os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]]))
    (tmp_path / "a-folder").mkdir()
    (tmp_path / "a-file.jsonl").touch()
    (tmp_path / "home").mkdir()

    def find(name):
        if not shutil.which(name):
            is_required = name in os.environ.get("REQUIRE_SHELLS", "").split()
            (pytest.fail if is_required else pytest.skip)(f"{name} is not on the PATH")
        return name

    return find


COMPLETED = {
    "sca": "scan",
    "-C a-f": "-C a-folder/",
    "-C a-folder sca": "-C a-folder scan",
    "-C . scan --expl": "-C . scan --explain",
    "scan --format sa": "scan --format sarif",
    "decisi": "decision",
    "decision acc": "decision accept",
    "lesson ado": "lesson adopt",
    "install cl": "install claude",
    "thread a-fi": "thread a-file.jsonl",
    "brief --path a-fi": "brief --path a-file.jsonl",
}


@posix_only
def test_tab_completes_in_bash(shell, tmp_path):
    bash = [shell("bash"), "--norc", "--noprofile"]
    if subprocess.call([*bash, "-c", "((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 404))"]):
        pytest.skip("completion needs bash 4.4")
    # The function stands in only when Enter is pressed: completion calls the real program.
    setup = 'eval "$(looseends completion bash)"; looseends() { echo "$*" >> completed; }\n'
    typed = "".join(f"looseends {start}\t\n" for start in COMPLETED)
    on_a_terminal([*bash, "-i"], tmp_path, f"{setup}{typed}exit\n", INPUTRC=os.devnull)
    assert (tmp_path / "completed").read_text().splitlines() == list(COMPLETED.values())


@posix_only
def test_tab_completes_in_zsh(shell, tmp_path):
    (tmp_path / ".zshrc").write_text(
        "autoload compinit; compinit -u; unsetopt auto_remove_slash\n"
        'eval "$(looseends completion zsh)"; looseends() { echo "$*" >> completed; }\n'
    )
    typed = "".join(f"looseends {start}\t\n" for start in COMPLETED)
    on_a_terminal([shell("zsh"), "-d", "-i"], tmp_path, f"{typed}exit\n", ZDOTDIR=str(tmp_path))
    assert (tmp_path / "completed").read_text().splitlines() == list(COMPLETED.values())


def test_tab_completes_in_fish(shell, tmp_path):
    asked = (f"complete --do-complete {shlex.quote(f'looseends {start}')}" for start in COMPLETED)
    script = "; ".join(["looseends completion fish | source", *asked])
    offered = subprocess.check_output([shell("fish"), "--no-config", "-c", script], cwd=tmp_path, text=True)
    words = [line.partition("\t")[0] for line in offered.splitlines()]
    assert words == [line.split()[-1] for line in COMPLETED.values()]
