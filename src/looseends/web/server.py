"""Serving the page on loopback."""

import os
import secrets
import socket

import uvicorn

from looseends.errors import LooseEndsError
from looseends.web.app import app_for
from looseends.web.guard import Guard
from looseends.web.project import Project

_HOST = "127.0.0.1"


class Server:
    """It listens from the start, so its address can be opened before `run` is called."""

    def __init__(self, project: Project, port: int = 0) -> None:
        try:
            self._socket = socket.create_server((_HOST, port))
        except OSError as error:
            cause = os.strerror(error.errno).lower() if error.errno else error
            remedy = "give another --port, or none to get a free one"
            raise LooseEndsError(f"cannot listen on {_HOST}:{port}: {cause}; {remedy}") from None
        token = secrets.token_urlsafe(24)
        self._origin = f"http://{_HOST}:{self._socket.getsockname()[1]}"
        self._guard = Guard(app_for(project, token), token)
        self.address = f"{self._origin}/{token}/"
        self._uvicorn = uvicorn.Server(
            uvicorn.Config(
                self._guard,
                lifespan="off",
                ws="none",
                log_level="error",  # an access log would hold the token
                proxy_headers=False,
                server_header=False,
            )
        )

    def address_for_one_use(self) -> str:
        return f"{self._origin}/{self._guard.new_ticket()}/"

    def run(self) -> None:
        self._uvicorn.run([self._socket])

    def stop(self) -> None:
        self._uvicorn.should_exit = True
