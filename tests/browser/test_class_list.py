"""A teacher imports a class list, and pupils log in with its cards."""

from playwright.sync_api import expect

from tests.browser.axe import assert_accessible


def test_pupils_share_a_phone_with_cards_that_their_teacher_printed(visitors):
    teacher, pupil = visitors.administrator(), visitors.stranger(phone=True)
    teacher.page.goto("/admin/")
    teacher.follow("Import a class list")
    teacher.page.get_by_label("Group:").fill("Class 7b")
    teacher.page.get_by_label("Paste the names").fill("Name;Vorname\nRoth;Zoë\nRoth;Zoë")
    teacher.press("Show the preview")
    teacher.page.get_by_label("Zoë Roth").last.fill("Zoë Roth B")
    assert_accessible(teacher.page)
    teacher.button("Make the accounts and cards").dblclick()
    expect(teacher.page.locator("article h2")).to_have_text(["Zoë Roth", "Zoë Roth B"])
    assert_accessible(teacher.page)
    first, second = teacher.page.locator("article code").all_inner_texts()

    addresses = []
    pupil.page.on("request", lambda sent: addresses.append(f"{sent.url} {sent.headers}"))
    pupil.page.goto("/accounts/login/?next=/accounts/")
    for code, name, path in ((first, "Zoë Roth", "/accounts/"), (second, "Zoë Roth B", "/")):
        pupil.page.goto(f"/card/#{code.replace('-', '')}")  # This is the link in the QR code.
        expect(pupil.page.get_by_label("Code on your card")).to_have_value(code)
        expect(pupil.page).to_have_url("/card/")
        assert_accessible(pupil.page)
        pupil.press("Log in")
        expect(pupil.button(name)).to_be_visible()
        expect(pupil.page).to_have_url(path)
        assert not any(code.replace("-", "") in address for address in addresses)


def test_a_scanned_code_outlasts_a_change_of_language_but_not_leaving_the_page(visitors):
    pupil = visitors.stranger(phone=True)
    page, field = pupil.page, pupil.page.locator("#id_code")
    page.goto("/card/#ABCDEFGHJKMN")
    expect(field).to_have_value("ABCD-EFGH-JKMN")
    seen = []
    page.on("response", lambda got: seen.append(f"{got.headers} {got.request.post_data}"))
    page.get_by_label("Language").tap()
    page.locator("[name=language][value=ar]").tap()
    expect(page.locator("html")).to_have_attribute("lang", "ar")
    expect(field).to_have_value("ABCD-EFGH-JKMN")
    expect(page).to_have_url("/card/")
    assert any("language=ar" in each for each in seen)
    assert not any("ABCD" in each for each in seen)

    page.goto("/")
    for _ in range(2):
        page.go_back()
        expect(page).to_have_url("/card/")
        expect(field).to_be_focused()
        expect(field).to_have_value("")
