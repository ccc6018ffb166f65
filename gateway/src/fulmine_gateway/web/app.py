"""The web application."""

from fastapi import Depends, FastAPI, Request
from fastapi.responses import JSONResponse
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles
from sqlalchemy.exc import DBAPIError
from starlette.types import ASGIApp

from fulmine_base.errors import FulmineError, InputError
from fulmine_gateway.identity.registry import NotFoundError
from fulmine_gateway.storage.database import describe
from fulmine_gateway.web import routes
from fulmine_gateway.web.auth import Gate
from fulmine_gateway.web.context import STATIC, Context


def create_app(context: Context) -> ASGIApp:
    app = FastAPI(
        title="Fulmine gateway",
        version="1",
        # FastAPI's two viewers would load their scripts from other sites.
        docs_url=None,
        redoc_url=None,
        # This only describes the scheme in OpenAPI. The gate enforces it.
        dependencies=[Depends(HTTPBearer(auto_error=False))],
        exception_handlers={FulmineError: _explain, DBAPIError: _report_outage},
    )
    app.state.context = context
    for module in routes.MODULES:
        app.include_router(module.router)
    app.mount("/static", StaticFiles(directory=STATIC))
    return Gate(app, context.token, context.state.keys / "ended-logins")


async def _explain(_request: Request, error: Exception) -> JSONResponse:
    status = 404 if isinstance(error, NotFoundError) else 400
    return JSONResponse({"detail": str(error)}, status if isinstance(error, InputError) else 500)


async def _report_outage(_request: Request, error: Exception) -> JSONResponse:
    return JSONResponse({"detail": f"the database has failed: {describe(error)}"}, 503)
