import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from games.core.protocol import Act, RefusedError, decode, encode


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
        ('{"x": ' + "[" * 4000, "nested too deeply"),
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


values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(), st.lists, max_leaves=4
)
messages = st.fixed_dictionaries(
    {"type": st.sampled_from(["act", "ping", "sit"]) | values},
    optional=dict.fromkeys(["action", "turn", "seq", "match", "t"], values),
)


@given(st.text() | messages.map(json.dumps))
def test_any_text_is_understood_or_refused(text):
    try:
        message = decode(text)
    except RefusedError as refusal:
        assert json.loads(encode(refusal.reply))["message"]  # noqa: PT017
    else:
        assert decode(encode(message)) == message
