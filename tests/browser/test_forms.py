"""Forms and buttons act once for somebody who taps twice, goes Back or has two tabs."""

from playwright.sync_api import expect

from tests.browser.finger import tap_at


def rooms_of(site, visitor):
    own = "SELECT id FROM lobby_user WHERE username = ?"
    return len(site.query(f"SELECT id FROM lobby_room WHERE owner_id = ({own})", visitor.name))


def test_a_guest_whose_first_answer_is_lost_gets_in(visitors):
    guest = visitors.stranger(phone=True)
    guest.page.goto("/accounts/login/")

    def lose_the_answer(route):
        cookies = guest.page.context.cookies()
        route.fetch(max_redirects=0)
        guest.page.context.clear_cookies()
        guest.page.context.add_cookies(cookies)
        route.fulfill(status=204)

    guest.page.route("**/accounts/guest/", lose_the_answer, times=1)
    with guest.page.expect_response("**/accounts/guest/"):
        guest.be_guest()
    guest.page.reload()
    guest.page.get_by_label("Nickname").fill(guest.name)
    guest.press("Play as a guest")
    expect(guest.button(guest.name)).to_be_visible()


def test_a_double_click_acts_once_and_the_form_works_again_after_back(visitors, site):
    ada = visitors.player()
    for rooms in (1, 2):
        ada.go_to_hall()
        ada.card("reversi").get_by_role("button", name="Create a room").dblclick()
        ada.button("Create the room").dblclick()
        ada.wait_for_seat()
        assert rooms_of(site, ada) == rooms
        ada.page.go_back()
        ada.page.keyboard.press("Escape")
    ada.button(ada.name).dblclick()
    expect(ada.button("Log out")).to_be_visible()


def test_a_hall_that_was_opened_before_logging_in_still_makes_a_room(visitors):
    old = visitors.stranger()
    old.go_to_hall()
    new = visitors.second_tab(old)
    new.page.goto("/accounts/login/")
    new.be_guest()
    expect(new.button(new.name)).to_be_visible()
    old.name = new.name
    assert old.create_room("reversi")


def test_back_after_a_login_shows_neither_its_form_nor_a_strangers_hall(visitors):
    guest = visitors.stranger(phone=True)
    guest.page.goto("/")
    guest.page.goto("/accounts/login/?next=/leaderboard/")
    guest.be_guest()
    expect(guest.button(guest.name)).to_be_visible()
    guest.page.go_back()
    expect(guest.page).to_have_url("/")
    guest.page.go_back()  # The browser's copy of this hall is from before the login.
    expect(guest.button(guest.name)).to_be_visible()
    guest.page.goto("/accounts/login/")
    expect(guest.page.get_by_text("Logging in as somebody else")).to_be_visible()


def test_the_second_half_of_a_double_tap_does_not_follow_a_link(visitors):
    ada = visitors.player(phone=True)
    ada.queue("reversi")
    ada.wait_for("waiting")
    ada.page.go_back()
    ada.page.go_forward()
    # The link is put under the finger, as the button's own effect may do on some screen.
    box = ada.button("Join the queue").bounding_box()
    tap_at(ada.page, box, 0)
    cancel = ada.page.get_by_role("link", name="Cancel")
    cancel.evaluate("(link) => Object.assign(link.style, { position: 'fixed', inset: 0 })")
    cancel.evaluate("(link) => { link.href = '#left'; }")
    tap_at(ada.page, box, 200)
    assert ada.page.evaluate("location.hash") == ""
    tap_at(ada.page, box, 2000)
    expect(ada.page).to_have_url("/queue/reversi/#left")
