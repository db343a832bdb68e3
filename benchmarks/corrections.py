"""Print the lessons that transcripts propose, with the prompts behind each, to be judged by eye."""

import argparse
import os
import tempfile
from pathlib import Path

from looseends.errors import LooseEndsError
from looseends.model.events import Event
from looseends.model.turns import Turn
from looseends.services.tasks.transcripts import events_of_transcript
from looseends.services.workspace import open_workspace
from looseends.text.display import excerpt
from looseends.threads.readers import read_source
from looseends.threads.readers.turn_buffer import TurnBuffer
from looseends.threads.source import Source


def candidates_in(folder: Path) -> tuple[int, list[Event]]:
    """Also return how many transcripts could be read."""
    read, found = 0, []
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["LOOSEENDS_CACHE_DIR"] = scratch
        with open_workspace(Path(scratch)) as home:
            for file in sorted(filter(Path.is_file, folder.resolve().rglob("*"))):
                try:
                    events = home.log.append(events_of_transcript(home, file, [], among=()))
                except LooseEndsError:
                    continue
                read += 1
                found += (event for event in events if event.type == "lesson")
    return read, found


def prompt_at(transcript: str, turn: int) -> str:
    turns: list[Turn] = []
    buffer = TurnBuffer(turns.append)
    with Path(transcript).open("rb") as stream:
        read_source(Source(stream, transcript), buffer)
    buffer.finish()
    return " ".join(next(one.text for one in turns if one.number == turn).split())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, help="for each project, a folder of its transcripts")
    for folder in parser.parse_args().folders:
        read, found = candidates_in(folder)
        print(f"{folder.name}: {read} transcripts, {len(found)} candidates", flush=True)
        for candidate in found:
            print(f"  {excerpt(candidate.body['text'])}")
            for place in candidate.body["evidence"]:
                print(f"    turn {place['turn']}: {excerpt(prompt_at(**place), limit=400)}")


if __name__ == "__main__":
    main()
