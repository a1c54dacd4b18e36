"""Checks that a screen is wholly in its reader's language, and that no text on it is cut off.

If the variable SCREENSHOTS names a folder, a picture of each screen is saved in it.
"""

import os
from itertools import count
from pathlib import Path

import regex

SITE = "Playhall"  # A crowded header puts the name of the site out of sight.
SCRIPTS = {"ar": "Arabic", "zh-hans": "Han", "zh-hant": "Han"}
# These are written alike in every language: names of formats and keys, addresses, codes, squares,
# and a single capital such as a team's letter.
UNTRANSLATED = regex.compile(
    r"\b(Docker|Enter|WASD|API|CSV|PGN|QR|UTC)\b|(http://)?(127\.0\.0\.1|localhost)[\w:/]*"
    r"|\b[A-Z2-9]{3,4}(-[A-Z2-9]{3,4})+\b|\b[a-h][1-8]?\b|\b[A-Z]\b",
    regex.ASCII,
)
DIRECTION_MARKS = regex.compile(r"\p{Bidi_Control}")


class Proofreader:
    """Collects the faults of many screens, so that one run reports all of them."""

    def __init__(self, typed):
        """`typed` is what the users wrote, such as names. It may be in any script, or shortened."""
        self.typed = [SITE, *typed]
        self._words = sorted(" ".join(self.typed).split(), key=len, reverse=True)
        self.faults = []
        self._numbers = {}

    def follow(self, visitor, language):
        """Prepares a visitor who should be shown this language. Call it before they open a page."""
        visitor.language = language
        visitor.page.add_init_script(path=Path(__file__).with_suffix(".js"))
        return visitor

    def read(self, screen, *visitors):
        for visitor in visitors:
            found = self.faults_of(visitor)
            self.faults += [f"{visitor.language}, {screen}: {fault}" for fault in found]
            self._save(screen, visitor)

    def faults_of(self, visitor):
        page, language = visitor.page, visitor.language
        page.wait_for_load_state()
        seen = page.evaluate("proofread()")
        direction = "rtl" if language == "ar" else "ltr"
        if (seen["language"], seen["direction"]) != (language, direction):
            yield f"the page is {seen['language']}, {seen['direction']}"
        if seen["width"] > page.viewport_size["width"]:
            yield "the page is wider than the screen"
        foreign = regex.compile(rf"[^\P{{L}}\p{{scx={SCRIPTS[language]}}}]")
        for text in seen["texts"]:
            if foreign.search(self._without_typed(UNTRANSLATED.sub("", text))):
                yield f"not translated: {text.strip()}"
        yield from (f"too wide: {text}" for text in seen["wide"] if self._without_typed(text))
        yield from (f"too tall: {text}" for text in seen["tall"] if text != SITE)
        yield from (f"reversed: {text}" for text in seen["reversed"])

    def _without_typed(self, text):
        text = DIRECTION_MARKS.sub("", text)
        if text.endswith("…") and any(typed.startswith(text[:-1]) for typed in self.typed):
            return ""
        for word in self._words:  # The big screen breaks a name into its words.
            text = regex.sub(rf"(?<![a-z\d]){regex.escape(word)}(?![a-z\d])", "", text)
        return text.strip()

    def _save(self, screen, visitor):
        if folder := os.environ.get("SCREENSHOTS"):
            number = next(self._numbers.setdefault(visitor.language, count(1)))
            name = f"{number:02}-{screen.replace(' ', '-')}.png"
            whole = not visitor.page.locator("dialog[open]").count()
            visitor.page.screenshot(path=Path(folder, visitor.language, name), full_page=whole)
