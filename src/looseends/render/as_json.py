import json
from dataclasses import asdict
from typing import Any

from looseends.model.scan import Rejection, Report


def render(report: Report) -> str:
    content: dict[str, Any] = {
        "gate": report.gate,
        "standpoint": asdict(report.standpoint),
        "loops": [asdict(finding) for finding in report.loops],
        "baselined": [asdict(finding) for finding in report.baselined],
        "unused_keeps": [asdict(keep) for keep in report.unused_keeps],
        "deferred": [asdict(deferral) for deferral in report.deferred],
        "warnings": report.warnings,
    }
    if report.possible is not None:
        content |= {"possible": [asdict(finding) for finding in report.possible], "withheld": report.withheld}
    if report.rejected is not None:
        content["rejected"] = [rejection_row(rejection) for rejection in report.rejected]
    return dump(content)


def rejection_row(rejection: Rejection) -> dict[str, Any]:
    return asdict(rejection) | {"stage": rejection.stage}


def dump(content: object) -> str:
    """Write ASCII, which reads the same under any code page. `str` gives dates their ISO form."""
    return json.dumps(content, indent=2, default=str)
