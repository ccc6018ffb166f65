"""Label frames: their payload, the API and the dashboard."""

from hypothesis import given
from hypothesis import strategies as st

from fulmine_gateway.payloads.label import Label, Verdict, decode, encode
from fulmine_gateway.wire.frame import Kind

PAYLOAD = bytes.fromhex("01020000 07000000 03000000 1d01ff7f0300 636174 090000000000")
VERDICT = Verdict(7, 3, (Label(285, 1.0, "cat"), Label(9, 0.0, "")))


def test_the_payload_has_the_documented_layout():
    assert decode(PAYLOAD) == VERDICT
    assert encode(VERDICT) == PAYLOAD


@given(st.integers(0, len(PAYLOAD)), st.integers(0, 3), st.binary(max_size=3))
def test_a_changed_payload_is_refused_or_means_what_it_says(at, dropped, added):
    changed = PAYLOAD[:at] + added + PAYLOAD[at + dropped :]
    try:
        verdict = decode(changed)
    except ValueError:
        return
    assert encode(verdict)[4:] == changed[4:]


def test_the_api_lists_usable_labels(api, new_feed):
    feed = new_feed()
    feed.take(feed.frame(0, PAYLOAD, kind=Kind.LABEL), feed.frame(1, PAYLOAD[:-1], kind=Kind.LABEL))
    (entry,) = api.get(f"devices/{feed.name}/labels").json()["labels"]
    assert (entry["camera_frame"], entry["top"], entry["names"]) == (7, [285, 9], ["cat", ""])
    assert feed.counters.unusable == 1
