"""Forms and buttons act once for somebody who taps twice, goes Back or has two tabs."""

from playwright.sync_api import expect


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
