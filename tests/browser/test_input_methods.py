"""Typing through a Chinese input method, and playing on a keyboard without Latin letters."""

from playwright.sync_api import expect

from tests.browser.test_reversi import square

# This is how Safari reports the key that ended a composition. Chromium cannot be made to.
SAFARI_KEY = """(field, key) => {
  let isHeard = false;
  field.addEventListener("keydown", () => (isHeard = true), { once: true });
  const event = new KeyboardEvent("keydown", { key, keyCode: 229, cancelable: true });
  return { acts: field.dispatchEvent(event), isHeard };
}"""


class InputMethod:
    def __init__(self, visitor):
        self._send = visitor.page.context.new_cdp_session(visitor.page).send

    def press(self, code, key="Process"):
        event = {"type": "rawKeyDown", "code": code, "key": key, "windowsVirtualKeyCode": 229}
        self._send("Input.dispatchKeyEvent", event)

    def compose(self, text):
        for end in range(1, len(text) + 1):
            caret = {"selectionStart": end, "selectionEnd": end}
            self._send("Input.imeSetComposition", {"text": text[:end], **caret})

    def confirm(self, text):
        self.press("Enter", "Enter")
        self._send("Input.insertText", {"text": text})


def test_an_input_method_types_a_code_a_name_and_chat_and_still_plays(visitors):
    ada, wang = visitors.player(), visitors.stranger()
    code = ada.create_room("reversi")
    page, keys = wang.page, InputMethod(wang)
    page.goto("/")
    page.locator("#code").focus()
    keys.compose(" ".join(code.lower()))  # Pinyin puts gaps between what it takes for syllables.
    keys.confirm("'".join(code.lower()))
    page.keyboard.press("Enter")
    page.get_by_label("Nickname").focus()
    keys.compose("wang")
    keys.confirm("王")
    page.keyboard.press("Enter")
    wang.name = "王"
    wang.wait_for_seat()

    field = page.get_by_label("Message", exact=True)
    field.focus()
    keys.compose("nihao")
    ada.say("hello")  # The page changes under the composition.
    expect(wang.chat).to_have_count(1)
    keys.confirm("你好")
    for key in ("Enter", "Escape"):
        assert field.evaluate(SAFARI_KEY, key) == {"acts": False, "isHeard": False}
    expect(field).to_have_value("你好")
    field.press("Enter")
    expect(ada.chat.last).to_have_text("王 你好")
    assert len([each for each in wang.sent if each["type"] == "chat"]) == 1

    for player in (ada, wang):
        player.ready()
    wang.wait_for("frame")
    wang.stage.focus()
    keys.press("KeyF")
    keys.press("Digit5")
    expect(square(wang, "f5")).to_be_focused()
    # There is no ninth row, so Enter must not play f5.
    page.locator(":focus").dispatch_event("keydown", {"key": "٩", "code": "Digit9"})
    expect(wang.stage).to_be_focused()
