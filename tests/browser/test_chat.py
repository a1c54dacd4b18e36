"""Chat in a room."""

from playwright.sync_api import expect

from tests.browser.layout import check
from tests.browser.link import Link

AWKWARD = ["<img src=x onerror=alert(1)> &amp; %(name)s", "שלום! \u202babc", "=1+1 👨‍👩‍👧 🎉"]


def field(visitor):
    return visitor.page.get_by_label("Message", exact=True)


def refusal(visitor):
    return visitor.page.locator("#chat-refusal")


def test_words_stay_text_and_a_pest_can_be_muted_or_removed(visitors):
    ada, bo, pest = visitors.player(), visitors.player(), visitors.stranger()
    code = visitors.start_match("reversi", ada, bo)
    pest.watch(code)
    for text in AWKWARD:
        bo.say(text)
    shown = [text.replace("\u202b", "") for text in AWKWARD]  # The server drops the embedding.
    for reader in (ada, pest):
        expect(reader.chat.locator("bdi.words")).to_have_text(shown)

    pest.follow("Log in to chat")
    pest.be_guest("שרה")
    pest.wait_for("welcome", name=pest.name)
    pest.say("take the corner")
    expect(pest.chat).to_have_text([f"{pest.name} aside take the corner"])
    check(pest)
    bo.resign()
    bo.press("Leave seat")
    expect(pest.button("Take a seat")).to_be_visible()
    pest.reload()
    pest.say("told you")
    expect(ada.chat.last).to_have_text(f"{pest.name} told you")
    expect(ada.chat).to_have_count(len(AWKWARD) + 1)  # a player never got the aside
    assert pest.seat is None  # whoever came to chat is not seated

    bo.press(pest.name)
    expect(bo.button("Remove from the room")).to_be_hidden()
    bo.press("Mute their messages")
    expect(bo.chat).to_have_count(len(AWKWARD))
    bo.page.goto(f"/rooms/{code}/watch/")
    expect(bo.status).to_contain_text("Watching")
    pest.say("hello?")
    unmute = f"Unmute \u2068{pest.name}\u2069"  # The Hebrew name is isolated in the phrase.
    expect(bo.button(unmute)).to_be_visible()
    expect(bo.chat).to_have_count(0)
    check(bo)
    bo.press(unmute)
    expect(bo.chat).to_have_text([f"{pest.name} hello?"])

    ada.button(pest.name).last.click()
    check(ada)
    ada.press("Remove from the room")
    expect(ada.dialog).to_contain_text(f"Remove {pest.name}?")
    ada.press("Yes, remove")
    expect(pest.farewell).to_contain_text("The room's owner removed you.")


def test_a_message_that_is_refused_is_explained_and_given_back(visitors):
    ada = visitors.player()
    link = Link(ada)
    ada.create_room("reversi")
    ada.say("🎉" * 301)
    expect(refusal(ada)).to_have_text("A message is at most 300 characters.")
    expect(ada.page.locator("#chat-length")).to_have_text("301/300")
    check(ada)
    ada.say("\u202ebackwards")
    expect(refusal(ada)).to_contain_text("U+202E is a control character")
    expect(field(ada)).to_have_value("\u202ebackwards")
    ada.say("🎉" * 300)
    expect(ada.chat).to_have_count(1)

    # All at once, as a slow machine might type slowly enough to stay within the limit.
    field(ada).evaluate("""(field) => {
      for (const number of "123456") { field.value = number; field.form.requestSubmit(); }
    }""")
    expect(refusal(ada)).to_contain_text("too fast")
    expect(field(ada)).not_to_have_value("")

    link.silence()
    for code, told in (("muted", "has muted you"), ("chat_off", "turned off")):
        ada.say(code)
        link.deliver({"type": "error", "code": code, "message": "Chat is turned off."})
        expect(refusal(ada)).to_contain_text(told)
    ada.say("into the void")
    link.cut()
    expect(refusal(ada)).to_contain_text("may not have been sent")
    expect(field(ada)).to_have_value("into the void")
    expect(ada.status).to_have_text("Not connected")
    ada.say("anybody?")
    expect(refusal(ada)).to_contain_text("not connected")
    expect(field(ada)).to_have_value("anybody?")


def test_chat_on_a_phone_leaves_the_board_in_sight_and_the_game_its_keys(visitors):
    ada = visitors.player(phone=True)
    ada.create_room("snake")
    expect(ada.status).to_have_text("Playing")
    expect(field(ada)).to_be_hidden()
    ada.button("Chat").tap()
    field(ada).press_sequentially("wasd")
    ada.page.keyboard.press("Enter")
    expect(ada.chat).to_have_text([f"{ada.name} wasd"])
    ada.page.keyboard.press("ArrowUp")
    acts = ada.until(lambda: [each["action"] for each in ada.sent if each["type"] == "act"])
    assert acts == ["n"]

    board, chat = ada.stage.bounding_box(), ada.page.locator("#chat").bounding_box()
    assert board["height"] > 250
    assert board["y"] + board["height"] <= chat["y"]
    check(ada)
    ada.button("Chat").tap()
    expect(ada.chat).to_be_in_viewport(ratio=0.99)


def test_a_phones_preview_starts_with_the_start_of_the_message(visitors):
    ada = visitors.player(phone=True)
    link = Link(ada)
    ada.create_room("reversi")
    first_letter_is_seen = """(words) => {
      const letter = new Range();
      letter.setStart(words.firstChild, 0);
      letter.setEnd(words.firstChild, 1);
      const { x, y, width, height } = letter.getBoundingClientRect();
      return document.elementFromPoint(x + width / 2, y + height / 2) === words;
    }"""
    for name, text in (("bo", "שלום לכולם " * 20), ("W" * 30, "hello " * 20)):
        link.deliver({"type": "chat", "name": name, "text": text, "aside": False})
        expect(ada.chat.last).to_contain_text(name)
        assert ada.chat.last.locator(".words").evaluate(first_letter_is_seen)
