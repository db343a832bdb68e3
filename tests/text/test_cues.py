"""The layout that lets a new human language be one new folder."""

import re
from pathlib import Path

import pytest

import looseends
from looseends.text.cues import Cues

PACKAGE = Path(looseends.__file__).parent
FILES = sorted((PACKAGE / "text" / "cues").glob("*/*.toml"))
SUPPLIED_BY_CODE = {"date", "environment", "number", "word"}


@pytest.mark.parametrize("file", FILES, ids=lambda file: f"{file.parent.name}/{file.stem}")
def test_every_reference_names_a_list(file):
    [language] = (one for one in Cues(file.stem).languages if one.code == file.parent.name)
    lists = language.data["cues"]
    references = {
        name for key in lists for cue in language.words(key) for name in re.findall(r"\{([a-z_]+)\}", cue)
    }
    assert references <= lists.keys() | SUPPLIED_BY_CODE


def test_korean_words_stand_in_cue_files_alone():
    assert [file for file in PACKAGE.rglob("*.py") if re.search("[가-힣]", file.read_text("utf-8"))] == []
