"""The routes."""

import asyncio
import hashlib
import mimetypes
import os
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager
from functools import partial
from importlib.metadata import version
from pathlib import Path
from threading import BoundedSemaphore
from typing import Annotated, Any, Unpack

from fastapi import Depends, FastAPI, HTTPException, Query, Request, Response, WebSocket
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.requests import ClientDisconnect

from inkwise.errors import InkError
from inkwise.ink import Kind
from inkwise.settings import Settings
from inkwise.stages.reading.models import identity
from inkwise.web import jobs, schemas
from inkwise.web.connections import converse, first_of, until_gone
from inkwise.web.guard import Guard, as_origin
from inkwise.web.limits import Limits
from inkwise.web.reading import warm_up_with_reader
from inkwise.web.session import Session
from inkwise.workers.nursery import Nursery
from inkwise.workers.pool import Pool, cores
from inkwise.workers.worker import Worker, WorkerLost

STATIC = Path(__file__).parent / "static"
LARGE_BYTES = 2**20
TRY_LATER = 1013  # a WebSocket close code


async def _upload(
    request: Request, name: Annotated[str | None, Query(description="Says that the body is a file")] = None
) -> tuple[bytes, str | None]:
    if not request.headers.get("content-type", "").startswith("multipart/form-data"):
        return await request.body(), name
    async with request.form(max_files=1) as form:
        if (file := form.get("file")) is None or isinstance(file, str):
            raise InkError("the form needs a file in its field 'file'")
        return await file.read(), name or file.filename or "file"


Upload = Annotated[tuple[bytes, str | None], Depends(_upload)]


class Service:
    def __init__(self, settings: Settings, limits: Limits, file: Path | None) -> None:
        self._settings, self._limits, self._file = settings, limits, file
        self.nursery = Nursery(partial(warm_up_with_reader, settings))
        self._pool = Pool(max(2, cores()), self.nursery)
        self._sessions, self._requests = (BoundedSemaphore(limits.sessions) for _ in range(2))

    async def analyze(
        self,
        request: Request,
        upload: Upload,
        method: str | None = None,
        only: Kind | None = None,
        read: Annotated[bool, Query(description="Read the handwriting too")] = False,
        language: Annotated[str | None, Query(description="Of the handwriting, such as de")] = None,
    ) -> Response:
        """One result for a page of strokes, or a list with one for each page of a notes file."""
        settings = jobs.choose(self._settings, method, only, language=language)
        settings["read"] = read or self._settings.get("read", False)
        return await self._run(
            request, partial(jobs.analyze, *upload, settings, self._limits), len(upload[0])
        )

    async def read(self, request: Request, upload: Upload) -> Response:
        """The pages of a notes file, not analysed."""
        data, name = upload
        return await self._run(request, partial(jobs.read, data, name or "the body", self._limits), len(data))

    async def example(self, request: Request) -> Response:
        """The example page, not analysed."""
        return await self._run(request, jobs.example)

    async def file(self, request: Request) -> Response:
        """The pages of the file that the service was started with."""
        if not self._file:
            raise HTTPException(404, "the service was started without a file")
        return await self._run(request, partial(jobs.read_path, self._file, self._limits), LARGE_BYTES)

    async def names(self, request: Request) -> Response:
        """The names that the recogniser can give."""
        return await self._run(request, partial(jobs.names, self._settings))

    async def info(self) -> dict[str, Any]:
        """The version and method, a digest of all settings, and whether there is an index and a file."""
        facts = {"version": version("inkwise"), "method": self._settings.get("method", "default")}
        chosen = self._settings, identity(self._settings.get("reader"))
        facts["settings"] = hashlib.sha256(ascii(chosen).encode()).hexdigest()
        return facts | {"index": bool(self._settings.get("index")), "file": bool(self._file)}

    async def live(self, socket: WebSocket) -> None:
        await socket.accept()
        if not self._sessions.acquire(blocking=False):
            await socket.close(TRY_LATER, f"the service is full: it takes {self._limits.sessions} sessions")
            return
        try:
            await converse(
                socket,
                Worker(self.nursery.connect, Session(self._settings, self._limits).answer, InkError),
                self._limits,
            )
        finally:
            self._sessions.release()

    async def _run(self, request: Request, job: Callable[[], bytes], size: int = 0) -> Response:
        if not self._requests.acquire(blocking=False):
            raise HTTPException(503, "too many requests are waiting; try again soon", {"Retry-After": "1"})
        try:
            work = asyncio.wrap_future(self._pool.schedule(job, is_last=size >= LARGE_BYTES))
            await first_of(work, until_gone(request))
            if work.cancelled():
                raise ClientDisconnect
            return Response(work.result(), media_type="application/json")
        finally:
            self._requests.release()


def _explain(_: Request, error: Exception) -> Response:
    detail = str(error)
    if isinstance(error, RequestValidationError):
        detail = "; ".join(f"{fault['loc'][-1]}: {fault['msg']}" for fault in error.errors())
    detail = detail.encode(errors="backslashreplace").decode()  # it may quote what the client sent
    return JSONResponse({"detail": detail}, 500 if isinstance(error, WorkerLost) else 422)


def create_app(
    *,
    file: str | os.PathLike[str] | None = None,
    allow_origins: Iterable[str] = (),
    limits: Limits | None = None,
    **settings: Unpack[Settings],
) -> FastAPI:
    """The service and its canvas as an ASGI app, to run or to mount. The canvas starts with `file`.

    Pages from `allow_origins` may use it, and their hosts may serve it; otherwise only loopback may.
    """
    origins = [as_origin(origin) for origin in allow_origins]
    limits = limits or Limits()
    service = Service(settings, limits, Path(file) if file else None)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        service.nursery.stop()

    # FastAPI's own pages for the schema load their scripts from a CDN.
    app = FastAPI(
        title="inkwise", version=version("inkwise"), lifespan=lifespan, docs_url=None, redoc_url=None
    )
    app.state.warm_up = service.nursery.start
    post = partial(app.post, openapi_extra=schemas.BODY, responses=schemas.ERRORS)
    post("/analyze", response_model=schemas.Result | list[schemas.Result])(service.analyze)
    post("/read", response_model=schemas.Document)(service.read)
    app.get("/example", response_model=schemas.Document)(service.example)
    app.get("/file", response_model=schemas.Document)(service.file)
    app.get("/names", response_model=list[str])(service.names)
    app.get("/info")(service.info)
    app.websocket("/live")(service.live)
    mimetypes.add_type("text/javascript", ".js")  # the Windows registry may say otherwise
    app.mount("/static", StaticFiles(directory=STATIC))
    app.get("/", include_in_schema=False)(lambda: FileResponse(STATIC / "index.html"))
    for fault in (InkError, RequestValidationError, ClientDisconnect):
        app.add_exception_handler(fault, _explain)
    app.add_middleware(CORSMiddleware, allow_origins=origins, allow_methods=["*"], allow_headers=["*"])
    app.add_middleware(Guard, origins=origins, max_bytes=limits.message_bytes)
    return app
