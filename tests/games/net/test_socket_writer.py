import asyncio

from games.net.socket_writer import MAX_BACKLOG, AsgiSocketWriter


async def test_messages_go_out_in_order_and_nothing_follows_the_close():
    sent = asyncio.Queue()
    writer = AsgiSocketWriter(sent.put)
    writer.send_text("one")
    assert (await sent.get())["text"] == "one"
    writer.send_text("two")
    writer.send_close(4001)
    writer.send_text("three")
    assert [await sent.get() for _ in range(2)] == [
        {"type": "websocket.send", "text": "two"},
        {"type": "websocket.close", "code": 4001},
    ]
    assert sent.empty()


async def test_a_client_that_stops_reading_is_closed_and_its_backlog_thrown_away():
    sent = asyncio.Queue(1)
    writer = AsgiSocketWriter(sent.put)
    for _ in range(2 * MAX_BACKLOG // 1000):
        writer.send_text("x" * 1000)
        await asyncio.sleep(0)
    codes = [(await sent.get()).get("code") for _ in range(3)]
    assert codes == [None, None, 4008]


async def test_a_send_that_fails_closes_the_socket():
    closed = asyncio.Queue()

    async def send(message):
        closed.put_nowait(message["code"])  # fails for any but a close

    AsgiSocketWriter(send).send_text("lost")
    assert await closed.get() == 4012
