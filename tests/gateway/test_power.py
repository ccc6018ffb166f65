"""A node's power over time, from the totals in its statuses."""

import pytest


def report(feed, sequence, seconds, energy_uj, *, stream=1, **regions_uj):
    totals = {"modelled_s": seconds, "energy_uj": energy_uj, "regions_uj": regions_uj}
    feed.status(sequence, stream=stream, time_us=seconds * 10**6, **totals)


def intervals(api, feed, limit=100):
    found, query = [], {"limit": limit}
    while query.get("cursor", True):
        page = api.get(f"devices/{feed.name}/power", params=query).raise_for_status().json()
        found += [(i["modelled_s"], i["energy_uj"], i["regions_uj"]) for i in page["intervals"]]
        query["cursor"] = page["next"]
    return found


@pytest.mark.parametrize("limit", [1, 2, 100])
def test_pages_hold_each_interval_once_and_none_spans_a_restart(api, new_feed, limit):
    feed = new_feed()
    report(feed, 0, 0, 5)
    report(feed, 1, 60, 105, svm=40)
    report(feed, 2, 120, 305, svm=50, xts=7)
    report(feed, 0, 500, 9000, stream=2)
    report(feed, 1, 560, 9001, stream=2)
    assert intervals(api, feed, limit) == [
        (60, 1, {}),
        (60, 200, {"svm": 10, "xts": 7}),
        (60, 100, {"svm": 40}),
    ]


def test_statuses_out_of_turn_malformed_or_without_a_cost_lose_no_energy(api, new_feed):
    feed = new_feed()
    report(feed, 0, 0, 0)
    report(feed, 1, 58, 900)
    feed.status(2, os="older firmware")
    feed.take(feed.frame(3, b"\1{", kind=4))
    report(feed, 4, 60, 1000)
    assert intervals(api, feed) == [(60, 1000, {})]


@pytest.mark.parametrize("limit", [1, 2, 3, 100])
def test_no_energy_is_lost_at_the_end_of_a_page_or_a_stream(api, new_feed, limit):
    feed = new_feed()
    for sequence, seconds in enumerate([0, 3, 60, 62, 120, 180]):
        report(feed, sequence, seconds, 10 * seconds)
    found = intervals(api, feed, limit)
    assert limit < 3 or all(seconds >= 10 for seconds, _, _ in found)
    assert sum(energy_uj for _, energy_uj, _ in found) == 1800
