import json
import os
import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st
from repos import Repo, run

from looseends.consequences.files.lexer import Syntax, lex
from looseends.text.decoding import decode
from looseends.text.display import excerpt

USE = "Run `acme --legacy-import`."
FILES = {"docs/cli.md": USE}
LISTED = {"--legacy-import": ["docs/cli.md:1"]}
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX file names, links or scripts")


def assert_refused(done, *words):
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert all(word in done.stderr for word in words), done.stderr


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def test_not_a_repository(tmp_path):
    (tmp_path / "plain").mkdir()
    assert_refused(run("-C", tmp_path / "plain", "scan"), "not in a git repository")
    assert_refused(run("-C", tmp_path / "absent", "scan"), "not a folder")


def test_no_commits(repo):
    assert_refused(repo.run("scan"), "no commits")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--at", "nope"], "unknown revision 'nope'"),
        (["--base", "nope"], "unknown revision 'nope'"),
        (["--at=--all"], "unknown revision"),
        (["--at", ""], "unknown revision"),
        (["--at", "HEAD~1..HEAD"], "unknown revision"),
        (["--at", "^HEAD"], "unknown revision"),
        (["--on", "03/04/2025"], "YYYY-MM-DD"),
        (["--max-open", "-1"], "--max-open"),
        (["--gate", "nope"], "staged-v1"),
        (["--json", "--format", "sarif"], "not both"),
        (["--nope"], "--help"),
    ],
)
def test_bad_usage(repo, arguments, words):
    repo.drop_flag(FILES)
    assert_refused(repo.run("scan", *arguments), words)


def test_a_shallow_clone_says_what_it_could_not_see(repo):
    repo.drop_flag(FILES)
    shallow = repo.clone("shallow", "--depth=1")
    done = shallow.run("scan", "--json")
    assert json.loads(done.stdout)["loops"] == []
    assert "shallow" in done.stderr
    shallow.git("fetch", "--unshallow")
    assert shallow.listed() == LISTED


@pytest.mark.parametrize(("spec", "listed"), [("blob:none", {"old.md": ["README.md:1"]}), ("tree:0", {})])
def test_a_partial_clone_is_never_fetched_into(repo, spec, listed):
    repo.drop_flag(FILES | {"old.md": "a", "README.md": "[a](old.md)"}, {"old.md": None})
    partial = repo.clone("partial", f"--filter={spec}")
    before = contents(partial.root)
    assert partial.listed() == listed
    assert "partial" in partial.scan().warnings[0]
    assert contents(partial.root) == before


def test_a_scan_writes_nothing_inside_the_repository(repo):
    repo.drop_flag(FILES)
    repo.write({"docs/cli.md": USE + "\n"})
    before = contents(repo.root)
    assert repo.listed() == LISTED
    assert contents(repo.root) == before


def test_a_submodule_is_reported_and_its_paths_may_exist(repo, tmp_path):
    repo.change({"lib/a_file.md": "a", "README.md": "[a](lib/a_file.md)"}, {"lib/a_file.md": None})
    (repo.root / "lib").rmdir()
    Repo.create(repo.root / "lib").commit({"a_file.md": "a"})
    repo.commit({})
    for at in (None, "HEAD"):
        assert repo.listed(at=at) == {}
        assert repo.scan(at=at).warnings == ("1 submodule was not entered: lib",)


@posix_only
def test_links_are_not_followed(repo, tmp_path):
    repo.drop_flag(FILES | {"manual/b.md": USE, "c.md": USE})
    outside = Repo(tmp_path / "outside")
    outside.write({"b.md": USE})
    repo.write({"manual/b.md": None, "c.md": None})
    (repo.root / "manual").rmdir()
    (repo.root / "manual").symlink_to(outside.root)
    (repo.root / "c.md").symlink_to(outside.root / "b.md")
    (repo.root / "loop").symlink_to("loop")
    assert repo.listed() == LISTED


@posix_only
def test_programs_in_the_git_config_never_run(repo, tmp_path):
    repo.drop_flag(FILES | {".gitattributes": "* diff=x filter=x\n", "setup.py": "open('ran', 'w')\n"})
    program = tmp_path / "program"
    program.write_text(f"#!/bin/sh\ntouch {tmp_path}/ran\ncat\n")
    program.chmod(0o755)
    for (
        key
    ) in "core.fsmonitor core.pager diff.external diff.x.command diff.x.textconv filter.x.clean".split():
        repo.git("config", key, str(program))
    repo.write({"acme/cli.py": "changed = 1\n"})
    assert repo.listed() == LISTED
    assert not list(tmp_path.rglob("ran"))
    repo.git("diff")
    assert (tmp_path / "ran").exists()


def test_an_attribute_cannot_hide_a_change(repo):
    repo.drop_flag(FILES | {".gitattributes": "*.py -diff\n"})
    assert repo.listed() == LISTED


def test_a_base_that_a_shallow_clone_cannot_reach_is_refused(repo):
    repo.commit({"a.md": "a"})
    repo.git("branch", "start")
    repo.drop_flag(FILES)
    shallow = repo.clone("shallow", "--depth=1", "--no-single-branch")
    assert_refused(shallow.run("scan", "--base", "origin/start", "--max-open", "0"), "shallow")
    assert shallow.run("scan", "--format", "github").stdout.startswith(
        "::warning title=looseends::this clone"
    )


def test_an_inherited_git_dir_is_not_followed(repo, tmp_path, monkeypatch):
    repo.drop_flag(FILES)
    monkeypatch.setenv("GIT_DIR", str(tmp_path / "elsewhere"))
    assert repo.listed() == LISTED


@pytest.mark.parametrize(
    "data",
    [
        f"é\r\n{USE}\r\n".encode(),
        f"é\r{USE}\r".encode(),
        f"é\n{USE}".encode("utf-8-sig"),
        f"é\r\n{USE}".encode("utf-16"),
        f"é\f\u2028\n{USE}".encode(),
    ],
)
def test_encodings_and_line_ends(repo, data):
    repo.drop_flag({"docs/cli.md": data})
    for at in (None, "HEAD"):
        assert [(place.line, place.text) for place in repo.scan(at=at).loops[0].current] == [(2, USE)]


@pytest.mark.parametrize(
    ("words", "encoding"), [("옵션은 제거되었습니다.", "cp949"), ("a été retiré", "cp1252")]
)
def test_a_page_in_an_old_encoding_is_named_and_not_misread(repo, words, encoding):
    repo.drop_flag({"docs/cli.md": f"{USE} {words}".encode(encoding)})
    report = repo.scan()
    assert not report.loops
    assert report.warnings == ("1 file was not searched, and must be saved as UTF-8: docs/cli.md",)


def test_code_in_an_old_encoding_still_keeps_its_names_alive(repo):
    repo.commit({"a.py": "def load_all(): ...\n", "README.md": "Call `load_all()`.\n"})
    repo.commit({"a.py": "", "b.py": "# café\ndef load_all(): ...\n".encode("cp1252")})
    assert not repo.scan().loops


def test_binary_minified_generated_and_huge_files_are_not_listed(repo):
    comment = "/* acme --legacy-import */"
    files = {"a.md": b"\0" + USE.encode(), "b.js": comment + "a=1;" * 5000, "c.md": USE + "\na" * 2**20}
    repo.drop_flag(FILES | files | {"d.js": f"// Code generated by a tool. DO NOT EDIT.\n{comment}"})
    repo.write({"e.md": b"a" * (2**24 + 1)})
    assert repo.listed() == LISTED
    assert repo.scan().warnings == ("1 file was too large, absent or unreadable, and not read: e.md",)


@posix_only
@pytest.mark.parametrize(
    "name", ['a "b".md', "-a.md", "a\nb.md", "a\tb\\.md", "문서.md", os.fsdecode(b"\xff.md")]
)
def test_odd_path_names(repo, name):
    repo.drop_flag({f"old/{name}": USE})
    repo.commit({f"old/{name}": None, name: USE})
    assert repo.json("scan")["loops"][0]["current"][0]["path"] == name
    for output in ("text", "github", "markdown", "sarif"):
        assert repo.run("scan", "--format", output).returncode == 0


@pytest.mark.parametrize("damage", ["garbage", "truncated", "values", "schema"])
def test_a_damaged_cache_is_rebuilt(repo, tmp_path, damage):
    repo.drop_flag(FILES)
    repo.scan()
    [file] = (tmp_path / "cache").rglob("*.sqlite")
    if damage in ("garbage", "truncated"):
        file.write_bytes(b"x" * 9000 if damage == "garbage" else file.read_bytes()[:5000])
    else:
        connection = sqlite3.connect(file, isolation_level=None)
        change = (
            "UPDATE entries SET data = x'5b5d'" if damage == "values" else "ALTER TABLE entries DROP data"
        )
        connection.execute(change)
        connection.close()
    assert repo.listed() == LISTED
    steps = []
    repo.scan(on_progress=lambda step, *_: steps.append(step))
    assert "Reading commits" not in steps


def test_a_cache_that_cannot_be_written(repo, tmp_path):
    repo.drop_flag(FILES)
    (tmp_path / "cache").write_text("a file, where the folder should be")
    assert repo.listed() == LISTED


def test_several_scans_at_once(repo):
    repo.drop_flag(FILES)
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda _: repo.json("scan")["loops"], range(4)))
    assert results[0]
    assert all(result == results[0] for result in results)


@pytest.mark.parametrize(
    "manifest", ["{", "[]", '{"scripts": 1, "dependencies": null}', '{"bin": {}, "name": 1}']
)
def test_a_broken_manifest(repo, manifest):
    repo.drop_flag(FILES | {"package.json": manifest, "Cargo.toml": manifest})
    assert repo.listed() == LISTED


@given(st.binary())
def test_any_bytes_make_a_printable_excerpt(data):
    text = excerpt(decode(data) or "")
    assert not any(character < " " or "\x7f" <= character <= "\x9f" for character in text)
    assert text.encode().decode() == text


@given(st.text(alphabet="\"'`#/*\\\n a<!->{}r"), st.sampled_from(Syntax))
def test_spans_are_ordered_and_within_the_text(text, syntax):
    bounds = [bound for span in lex(text, syntax) for bound in (span.start, span.end)]
    assert bounds == sorted(bounds)
    assert all(0 <= bound <= len(text) for bound in bounds)


def test_a_python_file_that_left_a_hidden_folder(repo):
    files = {
        ".tools/__init__.py": "",
        ".tools/old.py": "a = 1\n",
        ".tools/new.py": "",
        "a.md": "Wait ... see .tools/old.py",
    }
    repo.change(files, {".tools/old.py": None})
    assert repo.listed() == {".tools/old.py": ["a.md:1"]}
