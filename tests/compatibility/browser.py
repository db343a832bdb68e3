"""Playing a browser at the review page."""

import re
import subprocess
from contextlib import closing, contextmanager
from html.parser import HTMLParser
from http.client import HTTPConnection
from urllib.parse import urlencode


class _Forms(HTMLParser):
    """Each form of a page, as the values that each of its fields offers."""

    def __init__(self, html):
        super().__init__()
        self.forms = []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        given = dict(attrs)
        if tag == "form":
            self.forms.append({})
        elif tag in ("input", "select", "textarea", "button") and "name" in given:
            self.forms[-1].setdefault(given["name"], []).append(given.get("value", ""))


class Browser:
    def __init__(self, host, base):
        self._host, self._base, self._receipt = host, base, ""

    def get(self, path):
        response, text = self._request("GET", self._base + path)
        fields = sorted({name for form in _Forms(text).forms for name in form})
        return {
            "status": response.status,
            "type": response.headers.get_content_type(),
            "fields": fields,
        }, text

    def post(self, path, fields):
        """Fill in the form of the item that the fields name, and send it."""
        forms = _Forms(self._request("GET", self._base + path)[1]).forms
        form = next((form for form in forms if form.get("item") == [fields["item"]]), None)
        if form is None:
            return {"form": None}, ""
        answer, text = self._send(path, {"seen": form["seen"][0], "at": form["at"][0]} | fields)
        return answer | {"form": sorted(form), "acts": form["act"]}, text

    def undo(self, path):
        forms = _Forms(self._request("GET", self._receipt)[1]).forms
        return self._send(path, next({"undo": form["undo"][0]} for form in forms if "undo" in form))

    def _send(self, path, fields):
        response, text = self._request("POST", self._base + path, urlencode(fields))
        self._receipt = response.headers.get("Location", "")
        return {"status": response.status}, text

    def _request(self, method, path, body=None):
        headers = {"Origin": f"http://{self._host}", "Content-Type": "application/x-www-form-urlencoded"}
        with closing(HTTPConnection(self._host, timeout=60)) as connection:
            connection.request(method, path, body, headers if body else {})
            response = connection.getresponse()
            return response, response.read().decode()


@contextmanager
def browsing(line):
    with subprocess.Popen(line.split(), stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            address = re.search(r"http://(127\.0\.0\.1:\d+)(/\S+)/", server.stdout.readline())
            assert address, f"`{line}` printed no address"
            yield Browser(*address.groups())
        finally:
            server.terminate()
