import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from sqlalchemy import true

from fulmine_gateway.features.alerts import acknowledge
from support.browser import LAPTOP, PHONE, Window

PATIENCE_MS = 60_000
QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="package")
def browser():
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        yield chromium
        chromium.close()


@pytest.fixture(
    params=[
        pytest.param("mouse", marks=pytest.mark.slow),
        pytest.param("phone", marks=pytest.mark.soak),
        pytest.param("keyboard", marks=pytest.mark.soak),
    ]
)
def manner(request):
    return request.param


@pytest.fixture
def new_window(browser, stack, manner):
    """Opens windows of one browser. None may make an error, ask another site or be too wide."""
    acknowledge(stack.archive, true())
    context = browser.new_context(**PHONE if manner == "phone" else LAPTOP, timezone_id="UTC")
    context.set_default_timeout(PATIENCE_MS)
    windows, errors, requests = [], [], []
    context.on("weberror", lambda error: errors.append(error.error))
    context.on("console", lambda note: "Content Security" in note.text and errors.append(note.text))
    context.on("requestfailed", lambda request: print(request.url, request.failure))
    context.on("request", lambda request: requests.append(request.url))

    def open_window(endpoints=stack.endpoints, *, log_in=False):
        if log_in:
            context.request.get(endpoints.login_url)
        windows.append(Window(context.new_page(), endpoints.http_url, manner))
        return windows[-1]

    yield open_window
    try:
        for window in windows:
            window.check_width()
    finally:
        context.close()
    assert errors == []
    ours = tuple(window.url for window in windows)
    assert [url for url in requests if not url.removeprefix("blob:").startswith(ours)] == []


@pytest.fixture
def page(new_window):
    return new_window(log_in=True)
