"""Finds text that people would see, and that is not marked for translation."""

import ast
import re
from html.parser import HTMLParser

from django.template.base import Lexer, TokenType

WORD = re.compile(r"[A-Za-z]{2,}")
SAME_IN_EVERY_LANGUAGE = re.compile(r"Playhall|#[0-9a-f]{6}|ABC-234|XXXX-XXXX-XXXX")
READ_ATTRIBUTES = {
    "alt",
    "aria-description",
    "aria-label",
    "aria-valuetext",
    "placeholder",
    "title",
}


def has_words(text):
    return bool(WORD.search(SAME_IN_EVERY_LANGUAGE.sub("", text)))


class Readable(HTMLParser):
    """Collects the text of some HTML, and the attributes that are shown or read out."""

    UNREAD = {"code", "script", "style", "textarea"}

    def __init__(self, html):
        super().__init__()
        self.texts, self._unread = [], 0
        self.feed(html)
        self.close()

    def handle_starttag(self, tag, attrs):
        self._unread += tag in self.UNREAD
        is_button = tag == "input" and dict(attrs).get("type") in ("button", "submit")
        read = READ_ATTRIBUTES | ({"value"} if is_button else set())
        self.texts += [value for name, value in attrs if value and name in read]

    def handle_endtag(self, tag):
        self._unread -= tag in self.UNREAD

    def handle_data(self, data):
        if not self._unread and data.strip():
            self.texts.append(data.strip())


_CLASS_BLOCKS = {"block page", "block coltype", "block event_class"}  # They hold no text.


def in_template(source):
    kept, skipping = [], False
    for token in Lexer(source).tokenize():
        tag = token.contents.split()[0] if token.token_type == TokenType.BLOCK else ""
        if token.contents in _CLASS_BLOCKS:
            skipping = True
        elif tag == "endblock":
            skipping = False
        elif tag.removeprefix("end") in ("blocktranslate", "comment"):
            skipping = not tag.startswith("end")
        elif token.token_type == TokenType.TEXT and not skipping:
            kept.append(token.contents)
        elif token.token_type == TokenType.VAR:
            kept += re.findall(r"""\|default:["']([A-Z].*?)["']""", token.contents)
        kept.append(" ")
    return [text for text in Readable("".join(kept)).texts if has_words(text)]


def in_style_sheet(source):
    values = re.findall(r"(?<![\w-])content:([^;}]*)", source)
    texts = [text for value in values for _, text in re.findall(r"""(["'])(.*?)\1""", value)]
    return [text for text in texts if has_words(re.sub(r"\\[0-9a-fA-F]+", "", text))]


_SCRIPT_TOKEN = re.compile(
    r"""
      (?P<comment> //.* | /\*[\s\S]*?\*/ )
    | (?P<text> "(?:\\.|[^"\\\n])*" | '(?:\\.|[^'\\\n])*' | `(?:\\.|\$\{[^}]*\}|[^`\\])*` )
    | (?<=[(=,!&|?:\ ]) (?P<pattern> /(?![\ *]) (?:\\.|\[(?:\\.|[^\]\n])*\]|[^/\\\n])+ / )
    | (?P<name> [\w$]+ )
    | (?P<sign> [=!]==? | \S )
    """,
    re.VERBOSE,
)
_MARKERS = {"gettext": 1, "ngettext": 2, "pgettext": 2}  # So many first arguments are extracted.
_PROSE = re.compile(r"^[A-Z][a-z]+\b|[a-z]{2} [a-z]+[.!?…]$")
_KEYS = {"Home", "End", "Enter", "Escape", "Space", "Meta", "Tab", "Arrow"}
_NOT_SHOWING = {"Error", "startsWith"}
# Each of these functions shows its arguments from this one on.
_SHOWING_CALLS = {"element": 2, "setText": 1, "append": 0, "replaceChildren": 0, "toast": 0}
_SHOWING_CALLS |= {"tell": 0, "fillText": 0, "float": 1, "setCustomValidity": 0}
_SHOWING_PROPERTIES = {*READ_ATTRIBUTES, "textContent", "ariaLabel", "ariaValueText", "label"}


def in_script(source):
    """Text counts if it reads like a sentence or a label, or is put straight into the page."""
    tokens = [it for it in _SCRIPT_TOKEN.finditer(source) if it.lastgroup != "comment"]
    signs = ["", "", *(token[0] for token in tokens), ""]
    found, brackets = [], [["", 0]]  # Each open bracket has its function and a count of commas.
    for token, earlier, last, following in zip(tokens, signs, signs[1:], signs[3:], strict=False):
        function, argument = brackets[-1]
        if token[0] in ("(", "[", "{"):
            brackets.append([last if token[0] == "(" else "", 0])
        elif token[0] in (")", "]", "}"):
            brackets.pop()
        elif token[0] == ",":
            brackets[-1][1] += 1
        elif token.lastgroup == "text":
            text = re.sub(r"\$\{[^}]*\}|\\u?\w{1,4}", "", token[0][1:-1])
            is_extracted = "${" not in token[0] and last in ("(", ",") and following in (")", ",")
            is_compared = {last, following} & {"===", "!==", "in"}
            is_shown = argument >= _SHOWING_CALLS.get(function, 99) or (
                (last in ("=", ":") or function == "setAttribute")
                and earlier.strip('"') in _SHOWING_PROPERTIES
            )
            if argument < _MARKERS.get(function, 0):
                is_unmarked = not is_extracted
            else:
                is_key = text in _KEYS or (following == ":" and last in ("{", ","))
                is_prose = _PROSE.search(text) and not is_key
                is_unmarked = (
                    (is_prose or is_shown) and not is_compared and function not in _NOT_SHOWING
                )
            if is_unmarked and has_words(text):
                found.append(token[0])
    return found


_SHOWING_NAMES = {"description", "label", "search_help_text", "value_help", "warning"}
_SHOWING_NAMES |= {"hint", "summary", "title", "verbose_name", "verbose_name_plural"}
_SHOWING_ARGUMENTS = {"ValidationError": 0, "RecordError": 0, "fill": 0, "add_error": 1}
_SHOWING_ARGUMENTS |= {f"messages.{level}": 1 for level in ("error", "info", "success", "warning")}


def in_python(source):
    shown = []
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.keyword(arg=name) | ast.Assign(targets=[ast.Name(id=name)]):
                shown += [node.value] if name in _SHOWING_NAMES else []
            case ast.Call(func=ast.Name() | ast.Attribute() as function):
                name = ast.unparse(function)
                place = _SHOWING_ARGUMENTS.get(name, _SHOWING_ARGUMENTS.get(name.split(".")[-1]))
                if not name.startswith("models."):  # Only some fields are in the admin site.
                    shown += [each.value for each in node.keywords if each.arg == "help_text"]
                shown += [] if place is None else node.args[place : place + 1]
                if name == "_" or "gettext" in name:  # The extractor cannot read an f-string.
                    shown += [each for each in node.args if isinstance(each, ast.JoinedStr)]
    return [text for node in shown for text in _literals(node) if has_words(text)]


def _literals(node):
    match node:
        case ast.Constant(value=str(text)):
            return [text]
        case ast.JoinedStr(values=parts):
            return [text for part in parts for text in _literals(part)]
        case ast.BinOp(left=one, right=other) | ast.IfExp(body=one, orelse=other):
            return _literals(one) + _literals(other)
    return []
