import os
import shutil
import sysconfig

import pytest


@pytest.fixture(autouse=True)
def off_the_path(monkeypatch):
    """Start as somebody whose looseends is in a virtual environment that is not active."""
    folders = os.environ["PATH"].split(os.pathsep)
    others = [folder for folder in folders if not shutil.which("looseends", path=folder)]
    monkeypatch.setenv("PATH", os.pathsep.join(others))


@pytest.fixture
def on_the_path(off_the_path, monkeypatch):
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
