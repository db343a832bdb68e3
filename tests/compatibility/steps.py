"""Taking the steps of a recording. The recorder takes them with the release, and the tests with today's code.

| A step has | It                                                            |
|------------|---------------------------------------------------------------|
| `run`      | runs a command line                                           |
| `fire`     | fires the hook of a `HOST EVENT`, with more fields in `with`  |
| `mcp`      | sends a request, or calls a tool, with `with` as its arguments |
| `get`      | loads a page                                                  |
| `post`     | sends the form of an item, with the fields in `with`          |
| `undo`     | takes the last of those back                                  |
| `python`   | evaluates an expression                                       |

`mentions` are ids or a user's own words that the answer has, and `omits` those that it lacks.
With `launcher`, looseends is not on the PATH. `as` names the id in the answer, or in its row that has the
words in `row`, and {name} stands for that id in later steps.
"""

import json
import re
from contextlib import ExitStack, suppress
from functools import cached_property

from compatibility import browser, hosts, python_api

UI = "looseends ui --no-open --port 0"
_KINDS = ("run", "fire", "mcp", "get", "post", "undo", "python")
_ANNOTATION = re.compile(r"^::\w+ file=[^,]+,line=\d+", re.MULTILINE)


def title_of(step):
    return next(f"{kind} {step[kind]}" for kind in _KINDS if kind in step)


def filled(step, names):
    return json.loads(re.sub(r"\{(\w+)\}", lambda found: names.get(found[1], found[0]), json.dumps(step)))


class Player(ExitStack):
    """Each server starts when a step first needs it, and ends with the block."""

    def __init__(self, project):
        super().__init__()
        self._project = project
        self._servers = {}
        self.names = {}
        self.complaint = ""  # what the last step wrote to standard error

    def take(self, step):
        step, self.complaint = filled(step, self.names), ""
        kind = next(kind for kind in _KINDS if kind in step)
        answer, text = getattr(self, f"_{kind}")(step)
        if "as" in step:
            self.names[step["as"]] = _id_in(answer.get("json", {}), step.get("row"))
        if "mentions" in step:
            answer["mentions"] = [words for words in step["mentions"] if words in text]
        if "omits" in step:
            answer["omits"] = [words for words in step["omits"] if words not in text]
        return answer

    def _run(self, step):
        return self._answer_of(self._project.run(step["run"]), step)

    def _fire(self, step):
        host, event = step["fire"].split()
        done = hosts.fire(self._project, host, event, step.get("with", {}), not step.get("launcher"))
        return self._answer_of(done, step)

    def _mcp(self, step):
        entry = hosts.server_command(self._project, step.get("host", "claude")), not step.get("launcher")
        if entry not in self._servers:
            self._servers[entry] = self.enter_context(hosts.mcp_server(*entry))
        request, name, given = self._servers[entry], step["mcp"], step.get("with", {})
        result = (
            request(name, given) if "/" in name else request("tools/call", {"name": name, "arguments": given})
        )
        for schema in (tool["inputSchema"] for tool in result.get("tools", ())):
            # Turned round, so that a later release may require less and not more.
            required = schema.pop("required", ())
            schema["optional"] = [one for one in schema["properties"] if one not in required]
        return {"json": result}, json.dumps(result)

    @cached_property
    def _browser(self):
        return self.enter_context(browser.browsing(UI))

    def _get(self, step):
        return self._browser.get(step["get"])

    def _post(self, step):
        return self._browser.post(step["post"], step["with"])

    def _undo(self, step):
        return self._browser.undo(step["undo"])

    def _python(self, step):
        value = python_api.evaluate(step["python"])
        return {"json": value}, str(value)

    def _answer_of(self, done, step):
        self.complaint = f" ({done.err.strip()})" if done.err else ""
        answer = {"status": done.status}
        with suppress(ValueError):
            answer["json"] = json.loads(done.out)
        if annotations := _ANNOTATION.findall(done.out):
            answer["annotations"] = annotations
        if step.get("pin") == "output":  # only where scripts read it
            answer = {"status": done.status, "output": done.out}
        return answer, done.out


def _id_in(content, words):
    if words is None:
        return content.get("id", "")
    rows = (row for rows in content.values() if isinstance(rows, list) for row in rows)
    return next(row["id"] for row in rows if words in json.dumps(row))
