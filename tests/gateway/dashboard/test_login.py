"""Logging in and out."""

import httpx
from playwright.sync_api import expect

from fulmine_gateway.web.auth import KEY_HEADER
from support.cli import wait_for


def credentials(page):
    """The headers with which the page calls the gateway."""
    page.expect_connection("connected")
    with page.expect_request("**/v1/people") as sent:
        page.use(page.get_by_role("link", name="People"))
    return {name: sent.value.header_value(name) for name in ("cookie", KEY_HEADER)}


def status(page, headers):
    return httpx.get(f"{page.url}/api/v1/devices", headers=headers, trust_env=False).status_code


def test_a_wrong_token_is_told_and_the_address_is_kept(new_window, stack, new_feed):
    page, feed = new_window(), new_feed()
    page.visit(f"devices/{feed.name}")
    expect(page.get_by_role("alert")).to_be_hidden()
    page.get_by_label("Token").fill("wrong")
    page.use("Log in")
    expect(page.get_by_role("alert")).to_contain_text("not this gateway's token")
    page.get_by_label("Token").fill(f" {stack.endpoints.token} ")
    page.use("Log in")
    expect(page.get_by_role("heading", level=1)).to_have_text(feed.name)


def test_logging_out_ends_the_login_on_the_server_and_in_every_window(page, new_window):
    other = new_window()
    page.visit("")
    headers = credentials(page)
    other.visit("alerts")
    other.expect_connection("connected")
    assert status(page, headers) == 200
    # This is all that a server on another port of the host is sent.
    assert status(page, {"cookie": headers["cookie"]}) == 401

    page.use("Log out")
    for window in (page, other):
        expect(window.get_by_label("Token")).to_be_visible()
    assert status(page, headers) == 401


def test_logging_out_works_while_the_gateway_is_away(page, new_window):
    other = new_window()
    page.visit("")
    headers = credentials(page)
    other.visit("")
    other.expect_connection("connected")
    page.context.set_offline(True)
    page.use("Log out")
    for window in (page, other):
        expect(window.get_by_role("heading")).to_have_text("Logged out")
        window.goto("about:blank")
    page.context.set_offline(False)

    for window in (page, other):
        window.visit("")
        expect(window.get_by_label("Token")).to_be_visible()
    wait_for(lambda: status(page, headers) == 401)
