"""Removes forgotten text from the files derived from events: caches and reports."""

import shutil
from collections.abc import Collection
from pathlib import Path

from looseends.store.event_sources import has_link
from looseends.store.locations import FINDINGS
from looseends.store.scan_cache import read_scan, write_scan
from looseends.version import REPORT_SIGNATURE

REPORT = ".looseends/report/index.html"


def clear_caches(folder: Path, forgotten: Collection[str]) -> None:
    """Delete the caches. Unrelated findings are kept, as no hook would scan to rebuild them."""
    saved = {file: found for file in folder.glob(f"*-{FINDINGS}") if (found := read_scan(file))}
    shutil.rmtree(folder, ignore_errors=True)
    for file, found in saved.items():
        findings = [one for one in found.findings if one.source not in forgotten]
        write_scan(file, found._replace(findings=findings))


def delete_report(root: Path) -> bool:
    """Delete the report at its default path, and return whether there was one."""
    if has_link(root, REPORT) or not is_a_report(root / REPORT):
        return False
    (root / REPORT).unlink(missing_ok=True)
    return True


def is_a_report(file: Path) -> bool:
    """Return whether the file is one of our reports, or empty, and so safe to replace."""
    if not file.is_file():
        return False
    with file.open("rb") as stream:
        start = stream.read(1024)
    return not start or REPORT_SIGNATURE.encode() in start
