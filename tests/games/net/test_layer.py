import asyncio

from games.net.layer import LocalChannelLayer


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
