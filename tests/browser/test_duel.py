"""The card duel in the browser, against the real server."""

from playwright.sync_api import expect

from tests.browser.axe import assert_accessible
from tests.browser.finger import tap_apart


def hand(player):
    return player.stage.get_by_role("toolbar", name="Your hand").get_by_role("button")


def card(player, number):
    return player.button(f"Card {number}")


def side(visitor, player):
    return visitor.stage.get_by_role("group", name=player.name, exact=True)


def click(player, number):
    card(player, number).click()


def tap(player, number):
    tap_apart(card(player, number))


def type_number(player, number):
    expect(card(player, number)).to_be_enabled()
    player.stage.press(str(number % 10))
    player.page.keyboard.press("Enter")


def play(players, make_move, turns):
    """Plays the highest card for whoever is awaited, over these turns or until the duel ends."""
    for turn in turns:
        frames = [player.wait_for("frame", turn=turn) for player in players]
        if not frames[0]["waiting_on"]:
            return
        seat = frames[0]["waiting_on"][0]
        make_move(players[seat], max(frames[seat]["secret"]["hand"]))


def assert_table_shown(visitor, players, view):
    for player, health, played in zip(players, view["health"], view["played"], strict=True):
        theirs = side(visitor, player)
        expect(theirs.get_by_role("meter")).to_have_attribute("aria-valuenow", str(health))
        expect(theirs.locator(".gone")).to_have_text([str(each) for each in sorted(played)])
        expect(visitor.line(player.name).locator(".score")).to_have_text(str(health))


def assert_won_on_health(result):
    standings, health = result["standings"], result["view"]["health"]
    assert result["reason"] == "finished"
    assert [each["score"] for each in standings] == sorted(health, reverse=True)
    assert min(health) == 0 or result["view"]["hands"] == [0, 0]


def test_two_play_to_the_end_while_a_stranger_watches_and_one_reloads(visitors):
    players = first, second = visitors.player("ada"), visitors.player("bo")
    stranger = visitors.stranger()
    code = visitors.start_match("duel", first, second, rules="classic", wins=1)
    expect(first.stage.get_by_text("Your turn")).to_be_visible()
    play(players, click, range(1))
    expect(first.stage.get_by_text(f"Waiting for {second.name}")).to_be_visible()
    expect(second.stage.get_by_text("Your turn")).to_be_visible()
    play(players, type_number, range(1, 2))

    stranger.watch(code)
    before = second.wait_for("frame", turn=2)
    second.reload()
    assert second.seat == 1
    expect(hand(second)).to_have_text([str(number) for number in before["secret"]["hand"]])
    for visitor in (first, second, stranger):
        assert_table_shown(visitor, players, before["view"])
    expect(stranger.stage.locator(".duel-hand .duel-card")).to_have_count(
        sum(before["view"]["hands"])
    )
    expect(stranger.stage.locator(".duel-hand .duel-face")).to_have_count(0)
    expect(side(first, second).locator(".duel-face")).to_have_count(0)

    play(players, click, range(2, 21))
    result = stranger.wait_for_result()
    assert_won_on_health(result)
    assert not any({"secret", "legal"} & set(frame) for frame in stranger.messages("frame"))
    first.reload()
    for visitor in (first, second, stranger):
        assert_table_shown(visitor, players, result["view"])
        expect(visitor.stage.locator(".duel-prompt")).to_be_hidden()
    assert_accessible(second.page)
    visitors.assert_recorded(result)


def test_clash_is_played_by_touch_on_phones_and_a_reload_keeps_a_card_chosen(visitors):
    sideways = {"viewport": {"width": 640, "height": 360}}
    players = first, second = visitors.player(phone=True), visitors.player(phone=True, **sideways)
    visitors.start_match("duel", *players, rules="clash", wins=1)
    play(players, tap, range(1))
    chosen = first.wait_for("frame", turn=1)["secret"]["chosen"]
    first.reload()
    expect(first.button(f"Card {chosen}, chosen")).to_be_disabled()
    expect(hand(first)).to_have_count(3)
    backs = side(second, first).get_by_role("img", name="2 cards in hand, one chosen")
    expect(backs).to_be_visible()
    expect(side(second, first).locator(".duel-face")).to_have_count(0)
    expect(second.feed).to_contain_text(f"{first.name} has chosen.")
    play(players, tap, range(1, 21))
    assert_won_on_health(first.wait_for_result())


def test_the_forms_series_goes_on_after_a_pause_and_a_hand_stays_face_up_after_it(visitors):
    players = first, second = visitors.player(), visitors.player(phone=True)
    visitors.start_match("duel", *players)
    play(players, type_number, range(21))
    ended = first.wait_for("frame", waiting_on=[])
    dealt = second.wait_for("frame", turn=ended["turn"] + 1)
    [winner] = dealt["view"]["series"]["winners"]
    if winner is None:  # The decks are shuffled, and about one such duel in 170 is drawn.
        expect(first.feed).to_contain_text("Duel 1 is drawn.")
    else:
        expect(players[winner].feed).to_contain_text("You win duel 1. You lead 1\N{EN DASH}0.")
        expect(second.line(players[winner].name).locator(".score")).to_have_text("1")
    numbers = [str(number) for number in dealt["secret"]["hand"]]
    expect(hand(second)).to_have_text(numbers)
    tap(second, numbers[0])
    expect(second.button(f"Card {numbers[0]}, chosen")).to_be_visible()

    second.resign()
    second.wait_for_result()
    second.reload()
    expect(hand(second)).to_have_text(numbers)
    expect(side(second, first).locator(".duel-face")).to_have_count(0)


def test_either_rules_are_played_by_keyboard_alone(visitors):
    def walk_to(player, number):
        expect(card(player, number)).to_be_enabled()
        expect(hand(player).and_(player.page.locator(":focus"))).to_have_count(1)
        player.page.keyboard.press("Home")
        for _ in range(hand(player).all_inner_texts().index(str(number))):
            player.page.keyboard.press("ArrowRight")
        expect(card(player, number)).to_be_focused()
        player.page.keyboard.press("Space")

    players = visitors.player(), visitors.player()
    for rules in ("classic", "clash"):
        visitors.seat("duel", *players, rules=rules, wins=1)
        for player in players:
            player.button("Ready").press("Enter")
        for player in players:
            expect(hand(player).first).to_be_visible()
            player.page.keyboard.press("Tab")
        play(players, walk_to, range(21))
        assert_won_on_health(players[0].wait_for_result())
