import json
import re
import time

import httpx
import numpy as np
import pytest
from prometheus_client.parser import text_string_to_metric_families

from fulmine_gateway.service.stack import Options
from fulmine_gateway.web import auth, logins
from support.feed import noise

LAST = 2**64 - 1
ONE = f"{1:016x}"


@pytest.fixture(scope="module")
def options(backend):
    return Options(database=backend())


@pytest.fixture
def visitor(stack):
    with httpx.Client(base_url=stack.endpoints.http_url, timeout=120, trust_env=False) as client:
        yield client


def collect(api, path, key, **query):
    """Every page of a list."""
    page = api.get(path, params=query).json()
    entries = page[key]
    while page["next"]:
        page = api.get(path, params=query | {"cursor": page["next"]}).json()
        entries += page[key]
    return entries


def test_only_the_health_check_is_open(stack, api, visitor):
    described = api.get(f"{stack.endpoints.http_url}/openapi.json").json()["paths"]
    assert "/api/v1/devices/{name}/frames/{stream}/{sequence}" in described
    routes = [(verb, re.sub(r"{\w+}", "1", path)) for path in described for verb in described[path]]
    routes += [("get", path) for path in ("/", "/openapi.json", "/static/main.js", "/login", "/x")]
    for headers in ({}, {"Authorization": "Bearer"}, {"Authorization": b"Bearer \xe9"}):
        for verb, path in routes:
            status = visitor.request(verb, path, headers=headers).status_code
            assert status == (200 if path == "/healthz" else 401), path


def test_the_login_link_gives_a_cookie_that_is_not_the_token(stack, visitor):
    answer = visitor.get(stack.endpoints.login_url, follow_redirects=True)
    assert (answer.status_code, answer.url.path, answer.url.query) == (200, "/", b"")
    assert answer.headers["content-security-policy"].startswith("default-src 'self';")
    cookie = answer.history[0].headers["set-cookie"]
    assert "HttpOnly" in cookie
    assert stack.endpoints.token not in cookie
    assert visitor.get("/api/v1/devices").status_code == 200


def test_a_session_ends_and_cannot_be_stretched(stack, visitor, monkeypatch):
    monkeypatch.setattr(logins, "LOGIN_S", -10)
    given = visitor.post("/login", data={"token": stack.endpoints.token}).headers["set-cookie"]
    cookie = given.partition(";")[0]
    stretched = re.sub(r"=\d+", f"={int(time.time()) + 1000}", cookie)
    for value in (cookie, stretched):
        assert visitor.get("/api/v1/devices", headers={"Cookie": value}).status_code == 401


def test_another_page_cannot_act_through_the_cookie(stack, visitor, new_feed):
    path = f"/api/v1/devices/{new_feed().name}/revoke"
    visitor.get(stack.endpoints.login_url)
    assert visitor.post(path).status_code == 401
    assert visitor.post(path, headers={auth.KEY_HEADER: "1"}).status_code == 204


def test_a_login_that_has_met_its_key_needs_it_and_ends_for_good(stack, visitor):
    visitor.get(stack.endpoints.login_url)
    (unlocked,) = visitor.cookies.items()
    assert visitor.get("/api/v1/devices", headers={auth.KEY_HEADER: "k"}).status_code == 200
    (locked,) = visitor.cookies.items()
    for path, status in {"/": 200, "/api/v1/devices": 401, "/metrics": 401}.items():
        assert visitor.get(path).status_code == status
        assert visitor.get(path, params={"login": "other"}).status_code == status
        assert visitor.get(path, params={"login": "k"}).status_code == 200

    with visitor.stream("GET", "/api/v1/events?login=k") as events:
        assert visitor.post("/logout", headers={auth.KEY_HEADER: "k"}).status_code == 204
        events.read()  # it ends
    for name, value in (unlocked, locked):
        headers = {"Cookie": f"{name}={value}", auth.KEY_HEADER: "k"}
        assert visitor.get("/api/v1/devices", headers=headers).status_code == 401


def test_logging_in_again_ends_the_login_that_the_browser_had(stack, visitor):
    visitor.get(stack.endpoints.login_url)
    earlier = {"Cookie": "{}={}".format(*next(iter(visitor.cookies.items())))}
    visitor.get("/login", params={"token": "wrong"})
    assert visitor.get("/api/v1/devices", headers=earlier).status_code == 200
    visitor.get(stack.endpoints.login_url)
    assert visitor.get("/api/v1/devices").status_code == 200
    assert visitor.get("/api/v1/devices", headers=earlier).status_code == 401


def test_an_alert_is_open_until_it_is_acknowledged(api, new_feed):
    feed = new_feed()
    for stream in (1, 2):
        feed.windows(noise(1), marked=[0], stream=stream)
    newer, older = collect(api, "alerts", "alerts", device=feed.name, acknowledged=False)
    assert api.post("alerts/acknowledge", params={"id": [newer["id"], 2**62]}).status_code == 404
    assert api.get(f"devices/{feed.name}").json()["unacknowledged"] == 2
    assert api.post("alerts/acknowledge", params={"id": newer["id"]}).status_code == 204
    assert collect(api, "alerts", "alerts", device=feed.name, acknowledged=False) == [older]
    assert api.get(f"devices/{feed.name}").json()["unacknowledged"] == 1


def test_a_device_shows_its_counters_and_latest_status(api, new_feed):
    feed = new_feed()
    path = f"devices/{feed.name}"
    blank = {"stored": 0, "duplicates": 0, "rejected": 0, "missing": 0, "state": "new"}
    assert api.get(path).json().items() >= blank.items()
    feed.status(stream=7, os="baremetal")
    feed.status(os="zephyr", emulator="qemu", a_later_key=1)
    feed.take(feed.frame(4), feed.frame(4), b"junk")
    shown = api.get(path).json()
    assert shown.items() >= {"stored": 3, "duplicates": 1, "rejected": 1, "missing": 3}.items()
    assert (shown["status"]["os"], shown["status"]["emulator"]) == ("zephyr", "qemu")
    (rejection,) = api.get(f"{path}/rejections").json()["rejections"]
    assert (rejection["reason"], rejection["frames"]) == ("format", 1)
    assert collect(api, f"{path}/streams/{ONE}/gaps", "gaps") == [{"first": 1, "last": 3}]


def test_the_largest_identity_is_listed_and_fetched_exactly(api, new_feed):
    feed = new_feed()
    feed.take(feed.frame(LAST, b"<html>", stream=LAST))
    (entry,) = api.get(f"devices/{feed.name}/frames").json()["frames"]
    assert (entry["stream"], entry["sequence"]) == ("f" * 16, LAST)
    answer = api.get(f"devices/{feed.name}/frames/{'f' * 16}/{LAST}")
    assert (answer.content, answer.headers["content-type"]) == (
        b"<html>",
        "application/octet-stream",
    )
    assert api.get(f"devices/{feed.name}").json()["missing"] == LAST


@pytest.mark.parametrize("limit", [1, 4, 9])
def test_pages_hold_every_entry_once(api, new_feed, limit):
    feed = new_feed()
    sent = [(stream, sequence) for stream in (9, 2, LAST) for sequence in (0, 2, LAST)]
    feed.take(*(feed.frame(n, stream=stream, kind=4 if n == 2 else 0) for stream, n in sent))

    def listed(**query):
        frames = collect(api, f"devices/{feed.name}/frames", "frames", limit=limit, **query)
        return [(int(frame["stream"], 16), frame["sequence"]) for frame in frames]

    assert listed() == sent
    assert listed(order="newest") == sent[::-1]
    assert listed(stream=f"{2:016x}") == sent[3:6]
    assert listed(kind=4) == sent[1::3]
    assert listed(opaque=True) == [entry for entry in sent if entry[1] != 2]
    streams = collect(api, f"devices/{feed.name}/streams", "streams", limit=limit)
    assert [int(entry["stream"], 16) for entry in streams] == [LAST, 2, 9]
    gaps = collect(api, f"devices/{feed.name}/streams/{9:016x}/gaps", "gaps", limit=limit)
    assert gaps == [{"first": 1, "last": 1}, {"first": 3, "last": LAST - 1}]
    names = [entry["device"] for entry in collect(api, "devices", "devices", limit=limit)]
    assert names == feed.archive.registry.names()


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("devices/nobody", 404),
        ("devices/..%2Fgateway", 404),
        ("devices/a%00b/frames", 404),
        ("alerts?device=%00", 404),
        (f"devices/NAME/frames/{ONE}/1", 404),
        (f"devices/NAME/frames/{2:016x}/0", 404),
        (f"devices/NAME/streams/{ONE}/eeg", 404),
        (f"devices/NAME/frames/{ONE}/{2**64}", 422),
        (f"devices/NAME/frames/{ONE}/-1", 422),
        ("devices/NAME/frames/1/0", 422),
        ("devices/NAME/frames?limit=0", 422),
        (f"devices/NAME/frames?cursor={ONE}/{2**64}", 400),
    ],
)
def test_a_bad_request_is_explained(api, new_feed, path, status):
    feed = new_feed()
    feed.take(feed.frame(0))
    answer = api.get(path.replace("NAME", feed.name))
    assert answer.status_code == status
    assert answer.json()["detail"]


def test_eeg_outline_samples_file_and_alert(api, new_feed):
    feed, codes = new_feed(), noise(12)
    feed.windows(codes, [0, 1, 2, *range(6, 12)], marked=[8, 9])
    base = f"devices/{feed.name}/streams/{ONE}"
    outline = api.get(f"{base}/eeg").json()
    assert (outline["first_sample"], outline["end_sample"]) == (0, codes.shape[1])
    assert (outline["seizures"], outline["gaps"]) == ([[4.25, 5.25]], [[2.0, 3.0]])
    assert (outline["events"], outline["unusable"]) == ([[4.25, 5.25]], [])

    expected = codes.astype(float)
    expected[:, 512:768] = np.nan
    answer = api.get(f"{base}/eeg/samples", params={"first": 100, "count": 1000})
    samples = np.frombuffer(answer.content, "<f4").reshape(3, 1000)
    assert np.array_equal(samples, expected[:, 100:1100], equal_nan=True)

    assert b"\x14seizure\x14" in api.get(f"{base}/eeg.edf").content
    (alert,) = collect(api, "alerts", "alerts", device=feed.name)
    assert (alert["kind"], alert["stream"], alert["t_s"]) == ("seizure", ONE, 4.25)


def test_events_tell_of_frames_and_alerts(api, new_feed):
    feed = new_feed()

    def events(lines):
        for line in lines:
            if line.startswith("event: "):
                yield line.removeprefix("event: "), json.loads(next(lines).removeprefix("data: "))

    with api.stream("GET", "events") as answer:
        news = events(answer.iter_lines())
        name, fleet = next(news)
        assert (name, len(fleet)) == ("devices", len(feed.archive.registry.names()))
        feed.windows(noise(2), marked=[1])
        wanted = {("devices", 2), ("alert", 0.75)}
        while wanted:
            name, content = next(news)
            for entry in {"devices": content, "alert": [content]}.get(name, []):
                if entry["device"] == feed.name:
                    wanted.remove((name, entry.get("stored") or entry["t_s"]))


def test_metrics(stack, api, new_feed):
    feed = new_feed()
    feed.take(feed.frame(0), feed.frame(3), feed.frame(3), feed.frame(4)[:-1])
    families = text_string_to_metric_families(api.get(f"{stack.endpoints.http_url}/metrics").text)
    values = {
        sample.name: sample.value
        for family in families
        for sample in family.samples
        if sample.labels.get("device", feed.name) == feed.name
    }
    expected = {
        "fulmine_frames_stored_total": 2,
        "fulmine_frames_duplicates_total": 1,
        "fulmine_frames_rejected_total": 1,
        "fulmine_frames_missing": 2,
        "fulmine_broker_connected": 1,
    }
    assert values.items() >= expected.items()


def test_a_rotation_shows_its_progress(api, new_feed):
    feed = new_feed()
    path = f"devices/{feed.name}"
    feed.take(feed.frame(0))
    feed.device = api.post(f"{path}/rotate").json()
    assert api.get(path).json()["keys"] == "rotating"
    assert "two accepted key sets" in api.post(f"{path}/rotate").json()["detail"]
    feed.take(feed.frame(1))
    assert api.get(path).json()["keys"] == "rotated"
    api.post(f"{path}/retire")
    assert api.get(path).json()["keys"] == "current"
    api.post(f"{path}/revoke")
    assert feed.take(feed.frame(2)) == []
    assert api.get(path).json()["state"] == "revoked"
    feed.device = api.post(f"{path}/enrol").json()
    assert feed.take(feed.frame(2)) == [2]
    assert "already enrolled" in api.post(f"{path}/enrol").json()["detail"]
