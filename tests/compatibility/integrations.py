"""The names by which other people's configuration refers to the action and the pre-commit hook."""

import re


def declared_in(checkout):
    inputs = re.search(r"^inputs:\n((?: .*\n|\n)+)", (checkout / "action.yml").read_text(), re.MULTILINE)[1]
    return {
        "action inputs": re.findall(r"^  ([\w-]+):", inputs, re.MULTILINE),
        "pre-commit ids": re.findall(r"- id: (\S+)", (checkout / ".pre-commit-hooks.yaml").read_text()),
    }
