import asyncio

import pytest

from games.net.layer import CAPACITY, LocalChannelLayer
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


@pytest.fixture
async def over_redis(redis):
    layer = RedisLayer(hosts=[redis.url], prefix="tests.")
    yield layer
    await layer.flush()


async def subscribed(layer, group):
    """Redis confirms a subscription only to the connection that reads."""
    channel = await layer.new_channel()
    await layer.group_add(group, channel)
    while not layer.channels[channel]:
        await layer.group_send(group, {})
        await asyncio.sleep(0.01)
    await layer.send(channel, {"welcomed": True})
    while not await layer.receive(channel):
        pass
    return channel


async def test_messages_cross_redis_in_order_to_groups_and_channels(over_redis):
    channel = await subscribed(over_redis, "room")
    numbers = range(3 * MESSAGES_A_CALL + 1)
    await over_redis.send_all(
        [(*[(channel, False), ("room", True)][n % 2], {"n": n}) for n in numbers]
    )
    assert [(await over_redis.receive(channel))["n"] for _ in numbers] == list(numbers)


async def test_a_channel_on_redis_that_nobody_reads_holds_only_so_much(over_redis):
    unread, read = await subscribed(over_redis, "unread"), await subscribed(over_redis, "read")
    await over_redis.send_all([(unread, False, {})] * (CAPACITY + 10) + [(read, False, {})])
    await over_redis.receive(read)
    assert len(over_redis.channels[unread]) == CAPACITY
