"""Rollouts from the page."""

from playwright.sync_api import expect

from fulmine_gateway.features.updates import package
from support.feed import Feed
from support.packages import model


def choose_file(page, content):
    file = {"name": "app.bin", "mimeType": "application/octet-stream", "buffer": content}
    page.get_by_label("Signed image or model").set_input_files(file)


def choose_device(page, name):
    page.get_by_label("Filter devices").fill(name)
    page.use(page.get_by_role("checkbox", name=f"{name} "))


def test_a_signed_image_reaches_a_node_once(page, api, live_updater, sign, keys, stack):
    package.trust(stack.archive.registry.state, keys[0])
    page.visit("updates")
    choose_file(page, sign(key=keys[1]))
    page.use("Start rollout")
    page.expect_outcome("failure", "Choose at least one device")
    choose_device(page, live_updater.name)
    page.use("Start rollout")
    page.expect_outcome("failure", "not signed with")

    image, before = sign(version="3.1.0"), len(api.get("rollouts").json()["rollouts"])
    choose_file(page, image)
    page.use_twice(page.button("Start rollout"))
    rollout = page.get_by_role("region", name="image 3.1.0").first
    expect(rollout).to_contain_text(live_updater.name)
    expect(rollout).to_contain_text("done1 of 1 installed")
    assert live_updater.file == image
    assert len(api.get("rollouts").json()["rollouts"]) == before + 1


def test_a_rollout_that_all_refuse_has_failed_and_says_why(page, live_updater):
    live_updater.outcome, live_updater.reason = "refused", "wrong-kind"
    page.visit("updates")
    choose_file(page, model(5))
    choose_device(page, live_updater.name)
    page.use("Start rollout")
    rollout = page.get_by_role("region", name="model 5").first
    expect(rollout).to_contain_text(f"{live_updater.name} refused it (the model is for another")
    expect(rollout.locator(".badge").first).to_have_text("failed")
    expect(rollout).not_to_contain_text("wrong-kind")


def test_every_device_is_listed_and_the_one_that_holds_up_the_rest_is_named(page, stack):
    for number in range(30):
        Feed(stack.archive, f"ward-{number}")
    page.visit("updates")
    choose_file(page, model(6))
    page.get_by_label("Filter devices").fill("ward")
    page.use("Choose all")
    page.use("Start rollout")
    page.expect_outcome("success", "to 30 devices")
    rollout = page.get_by_role("region", name="model 6").first
    expect(rollout).to_contain_text("No answer from ward-0, which holds up 29 more")
    page.use(page.button("Next", rollout))
    expect(rollout.get_by_role("link")).to_have_text([f"ward-{n}" for n in range(25, 30)])
    page.use(page.button("Stop", rollout))
    page.answer("Stop")
    expect(rollout).to_contain_text("Stopped by the operator")
    expect(rollout.get_by_role("link")).to_have_count(5)
