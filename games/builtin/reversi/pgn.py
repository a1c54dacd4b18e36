"""Splits a text into games, and each game into its tags and words.

The text may be PGN, bare transcripts, or either with titles and remarks around them. Every pattern
here either matches or gives up within one line or comment, so the time is linear in the text.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from games import RecordError, gettext_noop

from .words import ENDING, Kind, Word, words_in
from .written_moves import play

MAX_GAME_CHARACTERS = 100_000
MANY_MOVES = 5  # No title names so many squares, and no slip of the hand repeats so many.
OPENING_MOVES = 4  # So many moves from the middle of a game hardly ever fit the start too.
OPENING = re.compile(  # These are the first two moves, from the standard and the mirrored start.
    "f5(d6|f4|f6)|e6(d6|f4|f6)|d3(c3|c5|e3)|c4(c3|c5|e3)|"
    "f4(d3|f3|f5)|e3(d3|f3|f5)|d6(c4|c6|e6)|c5(c4|c6|e6)"
)
_TOKEN = re.compile(
    r"""
      ^ [ \t]*+ \[ (?= ["' ]*+ [a-h][1-8] ["']? , )  # A program has printed a list of moves.
    | \[ [ \t]*+ (?P<name>[a-z]\w*+) [ \t]*+ ["“„]
      (?P<value> (?: \\. | (?! ["“”][ \t]*+\] ) [^\n] )*+ ) ["“”] [ \t]*+ \]
    | ^ [ \t]*+ (?P<label>black|white|event|date|result) [ \t]*+ : [ \t]*+
      (?! [a-h][1-8] | pass\b ) (?P<labelled>[^\n]*+)
    | \[ (?P<unquoted> [^]\n"“„]*+ ) \]
    | ^ (?: % | \#(?!\d) ) [^\n]*+
    | (?P<broken_tag> \[ [^\n]*+ )
    | \{ (?P<comment> (?: [^}\n]++ | \n (?! \[\w++[ ]" ) )*+ ) (?P<closed>\})?
    | (?P<sign>[()\n;])
    | (?P<text>[^][{()\n;]++)
    """,
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)
_REST_OF_LINE = re.compile(r"[^\n]*")
_LETTERS = re.compile(r"[^\W\d_]{2}")


@dataclass
class WrittenGame:
    tags: dict[str, str] = field(default_factory=dict)
    words: list[Word] = field(default_factory=list)
    squares: set[str] = field(default_factory=set)
    has_result: bool = False  # The result has come after the moves, so no more of them will.
    mistake: RecordError | None = None

    def __bool__(self) -> bool:
        return bool(self.tags or self.words or self.mistake)


def split(text: str) -> Iterator[WrittenGame]:
    if re.match(r"\s*\(;", text):
        raise RecordError(
            gettext_noop("This is GGF or SGF. Export the game as PGN, or copy its moves.")
        )
    games = _Splitter(text).games()
    # The server limits the time of each call into a game, and would take a generator for one call.
    return iter(lambda: next(games, None), None)


def _can_be_played(words: list[Word]) -> bool:
    try:
        play([word for word in words if word.kind is Kind.SQUARE])
    except RecordError:
        return False
    return True


class _Splitter:
    def __init__(self, text: str) -> None:
        self._text = text
        self._position = 0
        self._line = 1
        self._game = WrittenGame()
        self._ended: list[WrittenGame] = []
        self._words: list[Word] = []  # These are the present line's, outside of variations.
        self._variations: list[int] = []  # Each open one began on this line.
        self._semicolons_separate = False  # This holds for the present line.

    def games(self) -> Iterator[WrittenGame]:
        start = 0
        while token := _TOKEN.search(self._text, self._position):
            self._position = token.end()
            if self._position - start > MAX_GAME_CHARACTERS:
                sentence = gettext_noop("A game is too long. The limit in characters is %(limit)s.")
                raise RecordError(sentence, line=self._line, limit=MAX_GAME_CHARACTERS)
            self._take(token)
            if self._ended:
                yield from self._ended
                self._ended, start = [], self._position
        self._end_line()
        self._end_variations()
        self._end_game()
        yield from self._ended

    def _take(self, token: re.Match[str]) -> None:
        if token["text"]:
            if not self._variations:
                self._words += words_in(token["text"], self._line)
        elif token["sign"]:
            self._take_sign(token["sign"])
        elif token["name"]:
            self._add_tag(token["name"], re.sub(r'\\([\\"])', r"\1", token["value"]))
        elif token["label"]:
            self._add_tag(token["label"], token["labelled"])
        elif token["unquoted"]:
            name, _, value = token["unquoted"].strip().partition(" ")
            if name.lower() in ("black", "white", "event", "date", "result"):
                self._add_tag(name, value.strip(" '"))
        elif token["broken_tag"]:
            self._add_tag("", "")
            self._fail(gettext_noop('A tag must look like this: [Black "Name"].'), self._line)
        elif (comment := token["comment"]) is not None:
            if not token["closed"]:
                self._fail(gettext_noop("A comment opens with { and is never closed."), self._line)
            elif ENDING.fullmatch(ending := comment.strip(" \n.!")) and not self._variations:
                self._words.append(Word(Kind.ENDING, ending, self._line))
            self._line += comment.count("\n")

    def _take_sign(self, sign: str) -> None:
        if sign == "\n":
            self._end_line()
            self._line += 1
            self._semicolons_separate = False
        elif sign == "(":
            self._variations.append(self._line)
        elif sign == ")":
            del self._variations[-1:]  # With none open, it follows a number, as in "1) f5".
        elif not self._semicolons_separate:
            self._take_first_semicolon()

    def _take_first_semicolon(self) -> None:
        """In PGN it starts a comment, but people also write f5;d6;c3. Two signs of three decide."""
        rest = _REST_OF_LINE.match(self._text, self._position)
        assert rest
        follows_a_word = self._text[max(0, self._position - 2) : self._position - 1].isalnum()
        if follows_a_word + (";" in rest[0]) + (not _LETTERS.search(rest[0])) >= 2:
            self._semicolons_separate = True
        else:
            self._position = rest.end()

    def _add_tag(self, name: str, value: str) -> None:
        self._end_line()
        self._end_variations()
        name = name.capitalize() if name.islower() or name.isupper() else name
        # Some programs write the date twice, so only these tags tell that another game has begun.
        repeats = name in ("Event", "Black", "White") and name in self._game.tags
        if repeats or self._game.squares or self._game.has_result:
            if name == "Result" and name not in self._game.tags and self._game.squares:
                self._game.tags[name] = value.strip()  # It stands below its game's moves.
                return
            self._end_game()
        if name:
            self._game.tags[name] = value.strip()

    def _end_line(self) -> None:
        """A result that follows moves ends their line, as a remark or a game may come next."""
        words, self._words = self._words, []
        start, has_moves = 0, False
        for end, word in enumerate(words, 1):
            has_moves |= word.kind is Kind.SQUARE
            if (has_moves and word.kind is Kind.RESULT) or end == len(words):
                self._add_line(words[start:end])
                start, has_moves = end, False

    def _add_line(self, words: list[Word]) -> None:
        if self._begins_a_game(words):
            self._end_game()
        for word in self._without_prose(words):
            if word.kind is Kind.SQUARE:
                if self._game.has_result:
                    self._end_game()
                self._game.squares.add(word.text.lower())
            elif word.kind is Kind.RESULT and self._game:
                self._game.has_result = True
            elif word.kind in (Kind.NUMBER, Kind.RESULT):
                continue
            self._game.words.append(word)

    def _begins_a_game(self, words: list[Word]) -> bool:
        """Tell the next game's moves from more moves of this one, where no tag stands between."""
        game, moves = self._game, [word for word in words if word.kind is Kind.SQUARE]
        squares = [move.text.lower() for move in moves]
        repeats = len(game.squares.intersection(squares))
        if repeats >= MANY_MOVES:
            return True
        if not game.squares or not OPENING.match("".join(squares[:2])):
            return False
        if words[0].kind is Kind.NUMBER and len(moves) < MANY_MOVES:
            return words[0].text == "1"
        fits_the_start = len(moves) >= OPENING_MOVES and _can_be_played(moves[:OPENING_MOVES])
        may_begin = not game.tags and (repeats > 0 or fits_the_start)
        return may_begin and not _can_be_played([*game.words, *moves[:2]])

    def _without_prose(self, words: list[Word]) -> list[Word]:
        """Drop a title, a remark on a line of its own, or a label before a game's first move.

        Anything else that is no move stays, so that a mistyped move is reported and not skipped.
        """
        kinds = [word.kind for word in words]
        first = kinds.index(Kind.SQUARE) if Kind.SQUARE in kinds else len(words)
        others = [word for word in words[:first] if word.kind is Kind.OTHER]
        has_prose = any(word.is_prose for word in others)
        if not others:
            return words
        if self._game.squares and not self._game.has_result:
            is_remark = has_prose and first == len(words) and kinds[0] is not Kind.NUMBER
            return [] if is_remark else words
        if first == len(words):
            return words if all(word.is_like_a_square for word in others) else []
        if not has_prose:
            return words
        count = kinds.count(Kind.SQUARE)
        is_label = count >= MANY_MOVES or (count > 1 and Kind.OTHER not in kinds[first:])
        return words[first:] if is_label else []

    def _end_variations(self) -> None:
        if self._variations:
            sentence = gettext_noop("A variation opens with ( and is never closed.")
            self._fail(sentence, self._variations[0])
            self._variations = []

    def _end_game(self) -> None:
        if self._game:
            self._ended.append(self._game)
        self._game = WrittenGame()

    def _fail(self, sentence: str, line: int) -> None:
        self._end_line()
        self._game.mistake = self._game.mistake or RecordError(sentence, line=line)
