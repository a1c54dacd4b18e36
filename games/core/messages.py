"""Every sentence with which the server refuses a request, closes a socket or aborts a match.

Code names a message and gives its facts. The English sentence is made from those, and a page can
make a translated one, as the protocol carries the message's key and facts too.
"""

from enum import Enum
from typing import NamedTuple

from games.core.contract import gettext_noop as _

Facts = dict[str, int | str]


class Plural(NamedTuple):
    one: str
    many: str
    fact: str  # This fact is the number that chooses between the two.


ngettext = Plural  # `makemessages` finds the two sentences by this name.


class Message(Enum):
    """Each has a code, which is the kind of error that scripts test for, and a sentence."""

    def __init__(self, code: str, sentence: str | Plural) -> None:
        self.code = code
        self.plural = sentence if isinstance(sentence, Plural) else None
        self.sentence = sentence.many if isinstance(sentence, Plural) else sentence
        self.key = self.name.lower()  # Aborted matches store it, so a rename needs a migration.

    def english(self, facts: Facts) -> str:
        is_one = self.plural and facts[self.plural.fact] == 1
        return (self.plural.one if self.plural and is_one else self.sentence) % facts

    # What a socket sent
    NOT_TEXT = "bad_message", _("Send JSON as text, not as a binary message.")
    TOO_LONG = (
        "bad_message",
        ngettext(
            "A message is at most %(limit)s character.",
            "A message is at most %(limit)s characters.",
            "limit",
        ),
    )
    NOT_JSON = "bad_message", _("That is not valid JSON. %(reason)s")
    TOO_DEEP = "bad_message", _("The JSON is nested too deeply.")
    WRONG_FIELDS = "bad_message", _("That is not a valid message. %(reason)s")
    ONLY_PING = "bad_message", _("This socket takes no message but `ping`.")
    ONLY_ADD_BOT = "bad_message", _("A queue takes only `add_bot` and `ping`.")
    TOO_FAST = (
        "rate_limited",
        ngettext(
            "Send at most %(limit)s message a second.",
            "Send at most %(limit)s messages a second.",
            "limit",
        ),
    )
    TOO_MANY_UNANSWERED = "rate_limited", _("You send faster than the table can answer.")

    # Moves
    NO_TURN = "bad_message", _("A move needs the `turn` of the frame it answers.")
    NO_SEQ = "bad_message", _("An input needs a `seq` above %(last)s.")
    NOT_LEGAL = "illegal_action", _("'%(action)s' is not a legal action now.")
    TEXT_EMPTY = "illegal_action", _("Write something first.")
    ANSWER_TOO_LONG = (
        "illegal_action",
        ngettext(
            "Write at most %(limit)s character.", "Write at most %(limit)s characters.", "limit"
        ),
    )
    WRONG_NUMBER_COUNT = "illegal_action", _("'%(name)s' takes whole numbers: %(count)s of them.")
    NUMBER_OUT_OF_RANGE = "illegal_action", _("Choose a number from %(least)s to %(most)s.")
    NUMBER_OFF_STEP = (
        "illegal_action",
        _("Choose from %(least)s to %(most)s, in steps of %(step)s."),
    )
    OPTIONAL_TOO_FAST = "rate_limited", _("Not so fast. Wait a few seconds.")
    NOT_YOUR_TURN = "illegal_action", _("It is not your turn.")
    NO_MATCH = "illegal_action", _("No match is being played now.")
    PAUSED = "paused", _("The host has paused the match.")
    NO_MATCH_TO_RESIGN = "illegal_action", _("You have no match to resign.")
    WRONG_TURN = "stale_turn", _("This is turn %(turn)s, not turn %(sent)s.")
    WRONG_MATCH = "stale_turn", _("That move was meant for another match.")
    MATCH_OVER = "stale_turn", _("That match is over.")
    LEFT_MATCH = "not_seated", _("You have left this match.")

    # Draw offers and takebacks
    NO_DRAWS = "illegal_action", _("This match cannot end in an agreed draw.")
    COMPUTER_PLAYS_ON = "illegal_action", _("The computer declines a draw, and plays on.")
    NO_TAKEBACKS = "illegal_action", _("Moves cannot be taken back in this match.")
    RATED_NO_TAKEBACKS = "illegal_action", _("Moves cannot be taken back in a rated match.")
    NOTHING_TO_TAKE_BACK = "illegal_action", _("You have no move to take back.")
    NO_PROPOSAL = "no_offer", _("Your rival has no such offer open.")
    PROPOSAL_TOO_LATE = "stale_turn", _("The match has moved on since then.")
    PROPOSAL_TOO_SOON = (
        "rate_limited",
        _("Play on before you ask again. Moves still to make: %(moves)s."),
    )

    # Seats
    LOG_IN_TO_PLAY = "login_required", _("Log in first. Until then you can only watch.")
    ONLY_WATCHING = "not_seated", _("You are watching, not sitting at the table.")
    NO_FREE_SEAT = "room_full", _("Every seat is taken.")
    SEAT_NOT_FREE = "room_full", _("That seat is not free.")
    NO_SEAT_CHOICE = "illegal_action", _("Seats cannot be chosen here.")
    UNEVEN_TEAMS = "illegal_action", _("The teams are uneven.")
    MATCH_BEGUN = "room_full", _("The match has begun. Wait for the next.")
    NO_REMATCH = "illegal_action", _("This room has no rematches.")
    TOO_MANY_JOINS = "rate_limited", _("Too many joins for one round. Try the next.")
    NOT_OWNER = "not_owner", _("Only the room's owner can do that.")
    NO_SUCH_PERSON = "illegal_action", _("No other person here is called '%(name)s'.")
    PLAYER_IN_MATCH = "illegal_action", _("A player cannot be removed during the match.")
    NOT_ENOUGH_READY = "illegal_action", _("Too few players are ready for a match.")
    MATCH_IS_ON = "illegal_action", _("Wait until the match is over.")
    NO_SUCH_BOT = "illegal_action", _("No bot sits in seat %(seat)s.")
    BOT_NEEDS_PERSON = "not_seated", _("Bots play only beside a person. Sit down first.")
    ROOM_BOT_LIMIT = (
        "too_many_bots",
        ngettext(
            "A room has at most %(limit)s bot.", "A room has at most %(limit)s bots.", "limit"
        ),
    )
    SITE_BOT_LIMIT = "too_many_bots", _("All the site's bots are busy. Try later.")

    # Chat
    CHAT_EMPTY = "bad_message", _("The chat message is empty.")
    CHAT_TOO_LONG = (
        "bad_message",
        ngettext(
            "A chat message is at most %(limit)s character.",
            "A chat message is at most %(limit)s characters.",
            "limit",
        ),
    )
    CHAT_CONTROL = "bad_message", _("%(point)s is a control character.")
    CHAT_PILED_MARKS = "bad_message", _("So many marks on one letter would cover other text.")
    CHAT_TOO_FAST = "rate_limited", _("You are writing too fast. Wait a few seconds.")
    CHAT_OFF = "chat_off", _("Chat is turned off on this site.")
    EVENT_CHAT_OFF = "chat_off", _("The host has turned chat off.")
    MUTED = "muted", _("An administrator has muted you.")

    # Why a socket is closed
    NO_SUCH_ROOM = "no_such_room", _("There is no open room at this address.")
    REMOVED = "removed", _("You were removed from this room.")
    REMOVED_BY_OWNER = "removed", _("The room's owner removed you.")
    REMOVED_BY_ADMIN = "removed", _("An administrator removed you from the room.")
    REMOVED_BY_HOST = "removed", _("The host removed you from the event.")
    LOCKED = "room_locked", _("The room's owner has locked it. You can still watch.")
    NO_FIRST_MOVE = "called_off", _("You made no first move, so the match was called off.")
    RIVAL_NEVER_MOVED = "called_off", _("The match was called off, as a player made no first move.")
    CLOSED_BY_OWNER = "room_closed", _("The room's owner closed it.")
    CALLED_OFF = "called_off", _("Somebody did not come. Back to the queue.")
    NOT_PLAYED = "called_off", _("This match is not played. Whoever did not come has forfeited it.")
    DECIDED_BY_HOST = "room_closed", _("The host has decided this match's result.")
    CLOSED_BY_ADMIN = "room_closed", _("An administrator closed the room.")
    CLOSED_ONLY_BOTS = "room_closed", _("Only bots were left, so the room has closed.")
    CLOSED_NO_POSITION = (
        "room_closed",
        _("The game's rules no longer lead to this room's position, so the room has closed."),
    )
    CLOSED_IDLE = "room_closed", _("Nobody was playing, so the room has closed.")
    LOG_IN_TO_QUEUE = "login_required", _("Log in to join a queue.")
    LOGIN_ENDED = "login_ended", _("Your login has ended.")
    BAD_TOKEN = "bad_token", _("The token is not valid.")
    USER_SOCKET_LIMIT = "too_many_sockets", _("You have too many pages open. Close some.")
    STRANGER_LIMIT = "too_many_sockets", _("Too many are watching. Log in, or try later.")
    UNAVAILABLE = "unavailable", _("The server is in trouble.")
    OUTAGE = "unavailable", _("The server is in trouble. Your match is on hold.")

    # Why a match was aborted, if not because its room closed
    EVERYBODY_LEFT = "aborted", _("Everybody left.")
    EVERYBODY_TIMED_OUT = "aborted", _("Everybody ran out of time.")
    FRAME_TOO_LARGE = "aborted", _("The game made a frame that is too large to be sent.")
    JOURNAL_DAMAGED = "aborted", _("A part of the match's journal is missing or damaged.")
    STOPPED_BY_ADMIN = "aborted", _("An administrator stopped the match.")
    RULES_FAILED = "aborted", _("A fault in the game's rules stopped the match.")
    RULES_TOO_SLOW = "aborted", _("The game's rules took too long, so the match was stopped.")
    RULES_CHANGED = "aborted", _("The game's rules changed while this match was being played.")
    MATCH_NOT_REBUILT = "aborted", _("The match could not be rebuilt from its journal.")
    ROOM_NOT_REBUILT = "aborted", _("The room could not be rebuilt.")
    GAME_REMOVED = "aborted", _("The game was removed from this site.")

    # Making and finding rooms
    NO_SUCH_GAME = "unknown_game", _("There is no game “%(game)s”. The games are: %(games)s.")
    NO_GAME_NAMED = "bad_request", _("Give a `game`, or a position to start `from`.")
    NO_SUCH_OPTION = "bad_option", _("There is no option “%(name)s”. The options are: %(names)s.")
    NO_OPTIONS = "bad_option", _("There is no option “%(name)s”. This game has none.")
    NO_SUCH_CHOICE = (
        "bad_option",
        _("The option “%(name)s” cannot be “%(value)s”. Choose from: %(choices)s."),
    )
    NO_SUCH_CUSTOM_CHOICE = (
        "bad_option",
        _("The option “%(name)s” cannot be “%(value)s”. %(hint)s Or choose from: %(choices)s."),
    )
    NO_SUCH_LEVEL = "bad_option", _("The computer plays easy, normal or hard.")
    NO_PLAYER_COUNT = "bad_option", _("Choose a number of players.")
    WRONG_PLAYER_COUNT = (
        "bad_option",
        ngettext(
            "With these options, the game takes from %(fewest)s to %(most)s player.",
            "With these options, the game takes from %(fewest)s to %(most)s players.",
            "most",
        ),
    )
    SITE_ROOM_LIMIT = (
        "too_many_rooms",
        _("Every room on this site is in use. Join one, or try again later."),
    )
    USER_ROOM_LIMIT = (
        "too_many_rooms",
        _("You have as many open rooms as one person may. Use one, or wait for one to close."),
    )
    ADDRESS_ROOM_LIMIT = (
        "too_many_rooms",
        _("Too many open rooms were made from your network. Join one, or try again later."),
    )
    OWN_MATCH_IS_ON = "match_is_on", _("Your match is on. Finish it or resign first.")
    USER_MATCH_LIMIT = "too_many_rooms", _("You are in too many matches. Finish one first.")
    WRONG_CARD_LIMIT = (
        "rate_limited",
        _("Too many wrong codes were tried in this browser. Try again in ten minutes."),
    )
    WRONG_CODE_LIMIT = (
        "rate_limited",
        _("Too many wrong codes were tried from your network. Try again in ten minutes."),
    )

    # Challenges
    UNKNOWN_PLAYER = "bad_players", _("No player is called “%(name)s”.")
    PLAYER_TWICE = "bad_players", _("“%(name)s” is named twice.")
    SELF_CHALLENGE = "bad_players", _("You cannot challenge yourself.")
    SELF_BLOCK = "bad_players", _("You cannot block yourself.")
    NOBODY_NAMED = "bad_players", _("Name somebody to challenge.")
    LARGER_TEAM_FIRST = (
        "bad_players",
        _("The teams differ in size, so yours has to go first."),
    )
    CHALLENGE_FOR_ONE = "bad_players", _("%(game)s seats only one player.")
    CHALLENGE_SIZE = (
        "bad_players",
        ngettext(
            "This match takes from %(fewest)s to %(most)s player. Count yourself if you play.",
            "This match takes from %(fewest)s to %(most)s players. Count yourself if you play.",
            "most",
        ),
    )
    CHALLENGE_FIXED_SIZE = (
        "bad_players",
        ngettext(
            "This match takes %(count)s player. Count yourself if you play.",
            "This match takes %(count)s players. Count yourself if you play.",
            "count",
        ),
    )
    RATED_NEEDS_PLAYERS = "bad_request", _("Only a room with “players” can be rated.")
    GUEST_NOT_RATED = "bad_request", _("“%(name)s” is a guest, so the match cannot be rated.")
    CHALLENGES_OFF = "challenges_off", _("Challenges are turned off on this site.")
    CHALLENGES_NEED_ACCOUNT = "challenges_off", _("Set a password before you challenge anybody.")
    NOT_TAKING_CHALLENGES = "challenge_refused", _("“%(name)s” is not taking challenges.")
    BLOCKED_BY_YOU = "challenge_refused", _("You have blocked “%(name)s”. Unblock them first.")
    CHALLENGE_LIMIT = (
        "rate_limited",
        _("You have sent too many challenges that were not played. Try again in ten minutes."),
    )
    DECLINED_LIMIT = (
        "rate_limited",
        _("“%(name)s” has declined several of your challenges. Try again in ten minutes."),
    )
    NO_SUCH_CHALLENGE = "not_found", _("That challenge is no longer open.")
    CHALLENGE_DECLINED = "challenge_ended", _("%(name)s declined the challenge.")
    CHALLENGE_WITHDRAWN = "challenge_ended", _("The challenge was withdrawn.")
    CHALLENGE_EXPIRED = "challenge_ended", _("The challenge expired.")
    CHALLENGE_CALLED_OFF = "challenge_ended", _("The challenge was called off.")

    # Playing on from a position
    GAME_NOT_INSTALLED = "cannot_play_on", _("This match's game is no longer installed.")
    NOT_TURN_BASED = "cannot_play_on", _("Play can go on only in a turn-based game.")
    OTHER_RULES = "cannot_play_on", _("The game's rules have changed since this match was played.")
    JOURNAL_DELETED = "cannot_play_on", _("This match's moves are no longer stored.")
    SECRETS_NOT_REDRAWN = (
        "cannot_play_on",
        _("This game cannot deal its secrets anew, so playing on would give them away."),
    )
    GAME_NOT_COPIED = (
        "cannot_play_on",
        _("This game's state cannot be copied, so it cannot be checked for secrets."),
    )
    POSITION_LOST = "cannot_play_on", _("The game's rules no longer lead to this position.")
    POSITION_TOO_SLOW = (
        "cannot_play_on",
        _("The game's rules take too long to reach this position."),
    )
    POSITION_TOO_LATE = (
        "bad_turn",
        ngettext(
            "Play can go on only from the first %(limit)s turn.",
            "Play can go on only from the first %(limit)s turns.",
            "limit",
        ),
    )
    NO_SUCH_TURN = "bad_turn", _("The replay has no turn %(turn)s. It runs from 0 to %(last)s.")
    TURN_IS_OVER = "bad_turn", _("The match was over at turn %(turn)s. Choose an earlier one.")
    NO_POSITION_CHOSEN = "bad_request", _("Choose a move, a side and a rival.")
    SIDE_IS_OUT = "bad_request", _("That side is not in the match at this move.")
    POSITION_NOT_RATED = "bad_request", _("A match that starts from a position cannot be rated.")
    ALONE_WITH_PLAYERS = "bad_request", _("A room cannot be both “alone” and for “players”.")
    OTHER_GAME = "bad_option", _("That is a match of “%(game)s”, so the game cannot be another.")
    OTHER_OPTION = (
        "bad_option",
        _("The option “%(name)s” was “%(value)s” in that match, and cannot be changed."),
    )

    # Making and joining events
    NO_SUCH_EVENT = "not_found", _("There is no event with this code.")
    NO_SUCH_FORMAT = (
        "bad_format",
        _("There is no format “%(format)s”. The formats are: %(formats)s."),
    )
    NO_SUCH_GROUP = "bad_request", _("There is no group “%(name)s”.")
    NO_TITLE = "bad_request", _("Give the event a title.")
    TEXT_TOO_LONG = (
        "bad_request",
        ngettext("Use at most %(limit)s character.", "Use at most %(limit)s characters.", "limit"),
    )
    NO_GAME_CHOSEN = "bad_request", _("A tournament needs a game.")
    GAME_FOR_ONE = "game_does_not_fit", _("%(game)s seats only one player, so nobody could meet.")
    GAME_NOT_FOR_TWO = "game_does_not_fit", _("A round robin needs a game that two can play.")
    GAME_IS_FIXED = "game_does_not_fit", _("Every round of this tournament plays %(game)s.")
    PARTY_NOT_RATED = "bad_request", _("A party cannot be rated.")
    GAME_NOT_RATED = "bad_request", _("%(game)s has no ratings, so it cannot be rated.")
    GAME_HAS_NO_RIVALS = (
        "game_does_not_fit",
        _("In %(game)s all play together, so it fits only a party."),
    )
    ONLY_ROUND_ROBIN_DOUBLE = "bad_request", _("Only a round robin can be double.")
    ROUND_LIMIT = (
        "bad_request",
        ngettext(
            "An event has from 1 to %(limit)s round.",
            "An event has from 1 to %(limit)s rounds.",
            "limit",
        ),
    )
    BAD_WAIT = (
        "bad_request",
        ngettext(
            "The wait is from %(least)s to %(most)s second.",
            "The wait is from %(least)s to %(most)s seconds.",
            "most",
        ),
    )
    USER_EVENT_LIMIT = (
        "too_many_events",
        ngettext(
            "You can host %(limit)s event at once. Finish one first.",
            "You can host %(limit)s events at once. Finish one first.",
            "limit",
        ),
    )
    EVENT_FULL = (
        "event_full",
        ngettext(
            "This event is full. It takes %(limit)s member.",
            "This event is full. It takes %(limit)s members.",
            "limit",
        ),
    )
    EVENT_LOCKED = "event_locked", _("The host has locked this event, so nobody new can join.")
    NOT_IN_GROUP = "not_admitted", _("This event is only for one group, and you are not in it.")

    # Running events
    NOT_HOST = "not_host", _("Only the event's host can do that.")
    NOT_FIRST_HOST = "not_host", _("A co-host cannot name or dismiss co-hosts.")
    EVENT_FINISHED = "event_finished", _("This event has finished.")
    EVENT_PAUSED = "event_paused", _("The event is paused. Resume it first.")
    ROUND_IS_ON = "round_is_on", _("Round %(round)s is still being played.")
    TOO_FEW_MEMBERS = (
        "too_few_members",
        ngettext(
            "The round needs %(needed)s player, and the event has %(here)s.",
            "The round needs %(needed)s players, and the event has %(here)s.",
            "needed",
        ),
    )
    NO_PAIRINGS = "no_pairings", _("No fair pairing is left. Finish the event, or allow repeats.")
    TOO_FEW_ROOMS = (
        "too_many_rooms",
        ngettext(
            "The round needs %(needed)s room, and the site has %(free)s free.",
            "The round needs %(needed)s rooms, and the site has %(free)s free.",
            "needed",
        ),
    )
    NO_DRAFT = "no_draft", _("Pair the next round first.")
    STALE_DRAFT = (
        "stale_draft",
        _("Somebody came or left since the round was paired. Pair it again."),
    )
    NO_SUCH_MEMBER = "no_such_member", _("No member is called “%(name)s”.")
    NOT_IN_DRAFT = "no_such_member", _("“%(name)s” is not in the next round's pairings.")
    NOT_A_GUEST = "not_a_guest", _("“%(name)s” has an account. Only guests can be renamed here.")
    BAD_NAME = "bad_name", _("%(reason)s")
    COHOST_LIMIT = (
        "bad_request",
        ngettext(
            "An event has at most %(limit)s co-host.",
            "An event has at most %(limit)s co-hosts.",
            "limit",
        ),
    )
    NO_SUCH_PAIRING = "not_found", _("Round %(round)s has no room %(room)s.")
    BAD_RANKS = (
        "bad_request",
        ngettext(
            "Give each of the %(players)s player a rank from 1, or null for a forfeit.",
            "Give each of the %(players)s players a rank from 1, or null for a forfeit.",
            "players",
        ),
    )

    # Importing and exporting records
    NO_NOTATION = "unknown_game", _("The game “%(game)s” has no records to import.")
    EMPTY_RECORD = "bad_record", _("There is no game in this text.")
    RECORD_NOT_TEXT = "bad_record", _("This file is not plain text. Paste its moves instead.")
    BAD_RECORD = "bad_record", _("%(mistake)s")
    BAD_GAME_AMONG_MANY = "bad_game", _("%(mistake)s No game has been imported.")
    RECORD_GAME_LIMIT = (
        "too_large",
        ngettext(
            "Import at most %(limit)s game at once. Split the file.",
            "Import at most %(limit)s games at once. Split the file.",
            "limit",
        ),
    )
    KEPT_IMPORT_LIMIT = (
        "too_many_imports",
        ngettext(
            "You can keep %(limit)s imported game. Delete some first.",
            "You can keep %(limit)s imported games. Delete some first.",
            "limit",
        ),
    )
    USER_IMPORT_LIMIT = "rate_limited", _("You have imported a great deal. Try again in an hour.")
    ADDRESS_IMPORT_LIMIT = (
        "rate_limited",
        _("Too much was imported from your network. Try again in an hour."),
    )
    NO_RECORD_OF_GAME = "not_found", _("The game “%(game)s” has no records to export.")
    MOVES_DELETED = "not_found", _("This match's moves have been deleted.")

    # Reviews
    GAME_HAS_NO_REVIEW = "no_review", _("This game's matches cannot be reviewed.")
    REVIEW_OF_OTHER_RULES = (
        "no_review",
        _("The game's rules have changed since this match, so it cannot be reviewed."),
    )
    REVIEW_WITHOUT_JOURNAL = (
        "no_review",
        _("This match's moves are no longer stored, so it cannot be reviewed."),
    )
    REVIEW_FAILED = "review_failed", _("The game's bot failed to review this match.")
    REVIEW_TOO_SLOW = "review_failed", _("The game's bot took too long to review this match.")
    TOO_MANY_REVIEWS = "rate_limited", _("Too many reviews are waiting. Try again in a minute.")

    # Accounts
    SIGNUP_LIMIT = (
        "rate_limited",
        _("Too many accounts were made from your network. Try again in an hour."),
    )
    GUEST_TOKEN = "guest", _("Set a password before you make a token.")
    TOKEN_LIMIT = (
        "too_many_tokens",
        ngettext(
            "You can have %(limit)s token. Revoke one first.",
            "You can have %(limit)s tokens. Revoke one first.",
            "limit",
        ),
    )
    LAST_ADMINISTRATOR = (
        "last_administrator",
        _("This is the site's last administrator. Appoint another one first."),
    )

    # The HTTP API
    LOG_IN_OR_TOKEN = (
        "login_required",
        _("Log in, or send the header “Authorization: Bearer TOKEN”."),
    )
    CSRF_FAILED = (
        "csrf_failed",
        _("Send the csrftoken cookie's value as X-CSRFToken, from this site's pages."),
    )
    UNKNOWN_TOKEN = "bad_token", _("That token is unknown, or its account is inactive.")
    WRONG_METHOD = "method_not_allowed", _("This address takes %(methods)s.")
    BODY_TOO_LARGE = (
        "too_large",
        ngettext(
            "A body is at most %(limit)s byte.", "A body is at most %(limit)s bytes.", "limit"
        ),
    )
    BODY_NOT_UTF8 = "bad_request", _("The body is not UTF-8.")
    BODY_NOT_VALID = "bad_request", _("The body is not valid. %(reason)s")
    TOO_MANY_PARAMETERS = "bad_request", _("The address has too many parameters.")
    BAD_CURSOR = "bad_cursor", _("“before” must be a number, as given in “next”.")
    NO_SUCH_ENDPOINT = "not_found", _("The API has nothing at this address.")
    NO_SUCH_PLAYER = "not_found", _("No player has that name.")
    NO_SUCH_MATCH = "not_found", _("No ended match has that ID.")
    REPLAY_DELETED = "not_found", _("This match's replay has been deleted.")
    REPLAY_DAMAGED = "replay_damaged", _("This match's replay is damaged, and cannot be shown.")
