"""The dashboard's one page. Its scripts and styles are in `web/static`."""

from fastapi import APIRouter
from fastapi.responses import FileResponse

from fulmine_gateway.web.context import STATIC

router = APIRouter(include_in_schema=False)


@router.get("/")
def get_dashboard() -> FileResponse:
    return FileResponse(STATIC / "index.html")
