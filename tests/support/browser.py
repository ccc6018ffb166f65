"""The dashboard as an operator meets it: with a mouse, on a phone, or by keyboard alone."""

import re

from playwright.sync_api import expect

LAPTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}

# A tap that follows another sooner is the second half of a double tap, which buttons ignore.
_DOUBLE_TAP_MS = 500
_HIDE = """hidden => {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""
_WAY = """control => {
  const place = document.activeElement.compareDocumentPosition(control);
  return place && (place & Node.DOCUMENT_POSITION_PRECEDING ? "Shift+Tab" : "Tab");
}"""


class Window:
    """A Playwright page, and a few more verbs."""

    def __init__(self, page, url, manner):
        self.page, self.url, self.manner = page, url, manner

    def __getattr__(self, name):
        return getattr(self.page, name)

    def visit(self, path):
        self.page.goto(f"{self.url}/#/{path}")

    def card(self, name):
        return self.page.get_by_role("region", name=name, exact=True)

    def button(self, name, within=None):
        return (within or self.page).get_by_role("button", name=name, exact=True)

    def use(self, control):
        """Activate a control, or the button of this name."""
        control = self.button(control) if isinstance(control, str) else control
        expect(control).to_be_enabled()
        self.check_width()
        if self.manner == "mouse":
            control.click()
        elif self.manner == "phone":
            self.page.wait_for_timeout(_DOUBLE_TAP_MS)
            control.tap()
        else:
            self.reach(control)
            is_checkbox = control.get_attribute("type") == "checkbox"
            self.page.keyboard.press("Space" if is_checkbox else "Enter")

    def use_twice(self, control):
        """As an impatient hand does."""
        if self.manner != "keyboard":
            control.dblclick()
            return
        self.use(control)
        self.page.keyboard.press("Enter")

    def aim_at(self, control):
        if self.manner == "keyboard":
            self.reach(control)
        else:
            control.hover()

    def reach(self, control):
        """Move the focus to a control with Tab."""
        for _ in range(200):
            if not (key := control.evaluate(_WAY)):
                return
            self.page.keyboard.press(key)
        raise AssertionError(f"Tab does not reach {control}")

    def answer(self, verb, word=None):
        dialog = self.page.get_by_role("dialog")
        if word:
            dialog.get_by_role("textbox").fill(word)
        self.use(self.button(verb, dialog))

    def download(self, control):
        with self.page.expect_download() as started:
            self.use(control)
        return started.value.path()

    def set_hidden(self, hidden):
        self.page.evaluate(_HIDE, hidden)

    def expect_outcome(self, kind, text):
        expect(self.page.locator(f"#outcome .{kind}")).to_contain_text(text)

    def expect_connection(self, state):
        expect(self.page.locator("#connection")).to_have_text(state)

    def expect_view(self, text):
        label = re.compile(f"^EEG from {text}")
        expect(self.page.locator(".traces")).to_have_attribute("aria-label", label)

    def check_width(self):
        width = self.page.evaluate("document.documentElement.scrollWidth")
        assert width <= self.page.viewport_size["width"]
