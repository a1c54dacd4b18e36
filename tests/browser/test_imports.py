"""Pasting and uploading records, and downloading them again."""

import pytest
from playwright.sync_api import expect

from tests.browser import layout
from tests.games.builtin.reversi.samples import DRAW, TWO_PASSES, WHITE_WINS

PGN = f'[Event "Club night"]\n[Black "Ada <b>"]\n[White "Bo"]\n\n{WHITE_WINS.upper()} 2-18\n'


def upload(visitor, content):
    file = {"name": "games.pgn", "mimeType": "text/plain", "buffer": content}
    visitor.page.get_by_label("Or a file").set_input_files(file)
    visitor.press("Import")


@pytest.mark.parametrize("phone", [False, True], ids=["desktop", "phone"])
def test_a_pasted_pgn_is_mended_reviewed_and_downloaded(visitors, phone):
    visitor = visitors.player(phone=phone)
    page = visitor.page
    visitor.expect_error("400")
    visitor.follow("Import a game")
    field = page.get_by_label("Moves of a Reversi game")
    field.fill(wrong := PGN.replace("E6", "A1"))
    visitor.press("Import")
    expect(page.get_by_role("alert")).to_contain_text("Game 1, move 3: Black cannot play “A1”")
    expect(field).to_have_value(wrong)
    layout.check(visitor)

    field.fill(PGN)
    visitor.button("Import").dblclick()
    expect(page.get_by_role("heading", level=1)).to_have_text("Bo won")
    expect(visitor.stage.locator(".reversi-disc")).to_have_count(20)
    visitor.press("Review the match")
    expect(visitor.stage.locator(".best")).to_be_visible()
    expect(page.locator("#verdict")).to_contain_text("was better")
    layout.check(visitor)
    with page.expect_download() as download:
        visitor.follow("Download PGN")
    assert '[Black "Ada <b>"]\n[White "Bo"]\n[Result "2-18"]' in download.value.path().read_text()

    page.go_back()
    visitor.press("Delete")
    expect(page.get_by_text("1 game is deleted.")).to_be_visible()


def test_a_file_with_a_wrong_game_can_be_imported_without_it(visitors):
    visitor = visitors.player(phone=True)
    page, alert = visitor.page, visitor.page.get_by_role("alert")
    visitor.expect_error("400")
    page.goto("/imports/")
    upload(visitor, b" " * 5_000_001)
    expect(alert).to_contain_text("more than 5 MB")

    text = f"{PGN}{DRAW}\n{TWO_PASSES}a1\n".replace("\n", "\r\n").replace("Ada", "Zoë")
    upload(visitor, text.encode("latin-1"))
    expect(alert).to_contain_text("Game 3, move 16: The game is already over")
    visitor.press("Skip wrong games and import the rest")
    expect(alert).to_contain_text("1 game was skipped.")
    expect(page.locator(".imports a")).to_contain_text(["Zoë <b> 2", "Black 32"])
    layout.check(visitor)

    page.get_by_text("Delete all 2 games").click()
    visitor.press("Delete for good")
    expect(page.get_by_text("2 games are deleted.")).to_be_visible()
