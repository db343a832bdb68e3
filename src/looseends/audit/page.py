"""A file of instructions: its front matter and its body."""

from looseends.text.front_matter import entries_in, front_matter_length


class Page:
    def __init__(self, text: str) -> None:
        lines = text.split("\n")
        self.skipped = front_matter_length(lines)
        """The number of lines before the body."""
        self.body = "\n".join(lines[self.skipped :])
        self.fields = {entry.key: entry for entry in entries_in(lines[: self.skipped])}

    def text(self, key: str) -> str:
        return " ".join(self.fields[key].text.split()) if key in self.fields else ""

    def word(self, key: str) -> str:
        return self.text(key).lower()

    def is_true(self, key: str) -> bool:
        return self.word(key) in ("true", "yes", "on", "1")

    def globs(self, key: str) -> dict[str, int]:
        """Return each pattern with its line."""
        return self.fields[key].items() if key in self.fields else {}
