"""Names, numbers and lists in the sentences that scripts make."""

import re

import pytest

from tests.browser.bare import shared_visitor

ALI = "\u0639\u0644\u064a"
# Draws a sentence, and returns its Latin letters, digits and signs as they stand from the left.
IN_ORDER = """async ([sentence, facts]) => {
  const { gettext } = await import("/static/client/shared/text.js");
  const line = document.body.appendChild(document.createElement("p"));
  line.textContent = gettext(sentence, facts);
  const range = new Range();
  const placed = [...line.textContent.matchAll(/[!-~]/g)].map(({ 0: sign, index }) => {
    range.setStart(line.firstChild, index);
    range.setEnd(line.firstChild, index + 1);
    return { sign, left: range.getBoundingClientRect().left };
  });
  return placed.sort((a, b) => a.left - b.left).map(({ sign }) => sign).join("");
}"""


@pytest.fixture(scope="module")
def arabic(browser, site):
    yield from shared_visitor(browser, site, locale="ar-EG")


def call(visitor, expression):
    script = f'import("/static/client/shared/text.js").then((text) => {expression})'
    return visitor.page.evaluate(script)


@pytest.mark.parametrize("fact", ["10+5", "3-1", -7, "+12", "ABC-234", "Bo_2."])
def test_a_fact_keeps_its_order_in_an_arabic_sentence(arabic, fact):
    drawn = arabic.page.evaluate(IN_ORDER, [f"{ALI} %(fact)s {ALI}", {"fact": fact}])
    assert drawn == str(fact)


def test_numbers_lists_counts_and_bots_follow_the_pages_language(arabic):
    assert call(arabic, "text.numberFormat({}).format(12.5)") == "12.5"
    assert call(arabic, "text.listed(['A', 'B'])") == "\u2068A\u2069 \u0648\u2068B\u2069"
    assert not re.search("[a-z]", call(arabic, "text.shownName('Bot 2 (easy)')"))
    error = "{ type: 'error', key: 'answer_too_long', facts: { limit } }"
    few, many = call(arabic, f"[5, 15].map((limit) => text.messageText({error}))")
    assert "15" in many
    assert many.replace("15", "5") != few


def test_a_number_field_takes_the_digits_of_other_keyboards(arabic):
    page = arabic.page
    page.evaluate("document.body.insertAdjacentHTML('afterbegin', '<input id=n type=number>')")
    page.focus("#n")
    for digit in "\u0661\u06f2\uff13":
        page.keyboard.insert_text(digit)
    assert page.input_value("#n") == "123"
