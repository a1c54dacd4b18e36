import json
from contextlib import suppress
from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

from games.core.protocol import Act, Ping, RefusedError, Request, decode, encode
from games.core.room.commands import Ask
from games.net.delivery.envelopes import Batch, Batches, pack, unpack


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not valid JSON"),
        ("{nope", "not valid JSON"),
        ("[]", "Expected `object`"),
        ("{}", "missing required field `type`"),
        ('{"type": "dance"}', "'dance'"),
        ('{"type": "act"}', "`action`"),
        ('{"type": "act", "action": 7}', "$.action"),
        ('{"type": "act", "action": "d3", "turn": "0"}', "$.turn"),
        ('{"type": "act", "action": "d3", "turn": true}', "$.turn"),
        ('{"type": "act", "action": "n", "seq": -1}', "$.seq"),
        ('{"type": "act", "action": "n", "seq": 99999999999999999999}', "$.seq"),
        ('{"type": "act", "action": "\\ud800"}', "not valid JSON"),
        ('{"type": "ping", "t": 1e999}', "out of range"),
        ('{"x": ' + "[" * 4000, "JSON"),  # Python 3.14 can go this deep, and finds it cut short.
        (" " * 5000, "at most 4096"),
    ],
    ids=lambda value: value[:40],
)
def test_a_bad_message_is_refused_with_its_cause(text, cause):
    with pytest.raises(RefusedError) as refused:
        decode(text)
    assert refused.value.reply.code == "bad_message"
    assert cause in refused.value.reply.message


def test_unknown_fields_are_passed_over():
    assert decode('{"action": "n", "seq": 1, "x": 5, "type": "act"}') == Act("n", seq=1)


KINDS = get_args(Request | Ping)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(), st.lists, max_leaves=4
)
messages = st.fixed_dictionaries(
    {"type": st.sampled_from([kind.__struct_config__.tag for kind in KINDS]) | values},
    optional=dict.fromkeys(sorted({f for kind in KINDS for f in kind.__struct_fields__}), values),
)


@given(st.text() | messages.map(json.dumps))
def test_any_text_is_understood_or_refused(text):
    try:
        message = decode(text)
    except RefusedError as refusal:
        assert json.loads(encode(refusal.reply))["message"]  # noqa: PT017
    else:
        assert decode(encode(message)) == message


@pytest.mark.parametrize("kind", get_args(Request))
@pytest.mark.parametrize("extreme", [10**20, -(10**20), 2**53, 1e308, "\U0010ffff\0", None])
def test_whatever_is_accepted_can_cross_the_layer(kind, extreme):
    """One command that could not would block all that its room's sockets send after it."""
    for field in kind.__struct_fields__ or ["none"]:
        fields = {"type": kind.__struct_config__.tag, "action": "n", field: extreme}
        with suppress(RefusedError):
            ask = Ask("socket", decode(json.dumps(fields)))
            envelopes = [Batches("", [Batch("", 0, 0, 0, [ask])])]
            assert unpack(pack(envelopes))[0].batches[0].commands == [ask]
