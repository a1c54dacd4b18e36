"""A Reversi move, for tests that need some game to be going on."""

from playwright.sync_api import expect


def move(player, square):
    expect(player.status).to_have_text("Your turn")
    player.stage.locator(f"[data-square={square}]").click()
