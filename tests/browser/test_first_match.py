"""The one match in a browser that `make test` plays. Its server is the stock one."""

from playwright.sync_api import expect

from tests.browser.moves import move
from tests.games.builtin.reversi.samples import WIPE_OUT, squares


def test_two_new_accounts_play_reversi_to_the_end(stock_site, visitors):
    players = black, white = visitors.player(), visitors.player()
    visitors.start_match("reversi", black, white)
    for turn, square in enumerate(squares(WIPE_OUT)):
        [seat] = black.wait_for("frame", turn=turn)["waiting_on"]
        move(players[seat], square)
    expect(black.result).to_contain_text("You won!")
    expect(white.result).to_contain_text(f"{black.name} won")
    expect(white.stage.locator("[data-disc=b]")).to_have_count(13)
