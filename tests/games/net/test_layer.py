import asyncio

import pytest

from games.net.delivery.envelopes import NoSuchRoom
from games.net.layer import LocalChannelLayer
from games.net.redis_layer import MESSAGES_A_CALL, RedisLayer


async def test_a_group_reaches_its_members_and_no_others():
    layer = LocalChannelLayer()
    member, former = await layer.new_channel(), await layer.new_channel()
    for channel in (member, former):
        await layer.group_add("room", channel)
    await layer.group_discard("room", former)
    await layer.group_send("room", {"to": "group"})
    await layer.send(former, {"to": "former"})
    assert await layer.receive(member) == {"to": "group"}
    assert await layer.receive(former) == {"to": "former"}


async def test_what_does_not_fit_or_has_no_receiver_is_lost():
    layer = LocalChannelLayer(capacity=2)
    channel = await layer.new_channel()
    await layer.send("nobody", {"number": -1})
    for number in range(3):
        await layer.send(channel, {"number": number})
    kept = [await layer.receive(channel) for _ in range(2)]
    asyncio.get_running_loop().create_task(layer.send(channel, {"number": 3}))
    assert [each["number"] for each in (*kept, await layer.receive(channel))] == [0, 1, 3]


@pytest.fixture(params=["local", "redis"])
async def layer(request):
    if request.param == "local":
        yield LocalChannelLayer()
        return
    layer = RedisLayer(hosts=[request.getfixturevalue("redis").url], prefix="tests.")
    yield layer
    await layer.flush()


async def subscribed(layer, group):
    """Returns a channel in the group, and a queue of the codes in its envelopes."""
    heard = asyncio.Queue()

    def listener(envelope):
        assert envelope.room != "faulty"
        heard.put_nowait(envelope.room)

    channel = await layer.listen(listener)
    await layer.group_add(group, channel)
    while heard.empty():  # Redis confirms a subscription only to the connection that reads.
        await layer.send_all([(group, True, [NoSuchRoom("")])])
        await asyncio.sleep(0.01)
    await layer.send_all([(channel, False, [NoSuchRoom("welcomed")])])
    while not await heard.get():
        pass
    return channel, heard


async def test_envelopes_reach_groups_and_channels_in_order(layer):
    channel, heard = await subscribed(layer, "room")
    numbers = range(3 * MESSAGES_A_CALL + 1)
    addresses = [(channel, False), ("room", True)]
    await layer.send_all(
        [(*addresses[n % 2], [NoSuchRoom(f"{n}a"), NoSuchRoom(f"{n}b")]) for n in numbers]
    )
    sent = [f"{n}{half}" for n in numbers for half in "ab"]
    assert [await heard.get() for _ in sent] == sent


async def test_an_envelope_that_a_listener_fails_on_costs_no_other(layer, caplog):
    channel, heard = await subscribed(layer, "room")
    await layer.send_all([(channel, False, [NoSuchRoom("faulty"), NoSuchRoom("next")])])
    assert await heard.get() == "next"
    assert "An envelope could not be handled" in caplog.text


async def test_a_listener_that_has_stopped_hears_nothing(layer):
    stopped, unheard = await subscribed(layer, "room")
    other, heard = await subscribed(layer, "another")
    layer.stop_listening(stopped)
    last = [NoSuchRoom("last")]
    await layer.send_all([(stopped, False, last), ("room", True, last), (other, False, last)])
    assert await heard.get() == "last"
    assert unheard.empty()


@pytest.mark.parametrize("layer", ["redis"], indirect=True)
async def test_a_message_from_another_version_is_dropped_and_stops_no_reading(layer, caplog):
    channel, heard = await subscribed(layer, "room")
    await layer.group_send("room", {"type": "envelope", "data": b"as 0.1.0 packed it"})
    await layer.send_all([(channel, False, [NoSuchRoom("next")])])
    assert await heard.get() == "next"
    # If channels-redis had logged the error, it would also have stopped reading for a second.
    assert [record.name for record in caplog.records] == ["games.net.redis_layer"]


async def test_a_channel_of_channels_own_kind_works_beside_a_later_listener(layer):
    channel = await layer.new_channel()
    await layer.group_add("chat", channel)
    await subscribed(layer, "room")
    for number in range(200):
        await layer.group_send("chat", {"number": number})
    async with asyncio.timeout(10):
        assert [(await layer.receive(channel))["number"] for _ in range(200)] == [*range(200)]
