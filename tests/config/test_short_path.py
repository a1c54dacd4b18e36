"""The short path against stock Daphne: the same bytes in give the same messages and bytes out."""

import asyncio
import errno
import gc
import weakref
from itertools import cycle, pairwise
from types import SimpleNamespace
from unittest.mock import Mock, patch

import txaio
from daphne.ws_protocol import WebSocketFactory, WebSocketProtocol
from hypothesis import example, given, settings
from hypothesis import strategies as st
from twisted.internet import tcp
from twisted.internet.address import IPv4Address
from twisted.internet.error import ConnectionDone
from twisted.internet.testing import MemoryReactorClock
from twisted.python.failure import Failure

from config.server import pacing
from config.server.guards import MAX_MESSAGE
from config.server.short_path import ShortPathSocket
from tests.site import PATIENCE

HANDSHAKE = (
    b"GET / HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    b"Sec-WebSocket-Extensions: permessage-deflate; client_max_window_bits\r\n"  # as browsers do
    b"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
)
TEXT, BINARY, CLOSE, PING, PONG, FINAL = 0x1, 0x2, 0x8, 0x9, 0xA, 0x80


class Connection:
    """Twisted's own transport, on a socket that takes only so many bytes at each write."""

    def __init__(self, protocol_class, write_sizes):
        self.written, self.messages = bytearray(), []
        self.write_sizes, self.closed_by_us = cycle(write_sizes), False
        self.queue, self.reactor = asyncio.Queue(), MemoryReactorClock()
        self.incoming, self.failure = bytearray(), None
        self.reactor._readOrWrite = lambda transport, reading: self.read()
        self.reactor._asyncioEventloop = Mock()
        server = Mock(create_application=lambda *_: self.queue, proxy_forwarded_address_header=None)
        server.ping_interval, server.websocket_timeout = 20, -1
        with self.clock():
            factory = WebSocketFactory(server, reactor=self.reactor)
            factory.setProtocolOptions(autoPingTimeout=30, maxMessagePayloadSize=MAX_MESSAGE)
            self.is_short = protocol_class is ShortPathSocket
            factory.protocol = (
                protocol_class.with_options_of(factory) if self.is_short else protocol_class
            )
            self.protocol = factory.buildProtocol(None)
            self.protocol._raw_query_string = b""
            address = IPv4Address("TCP", "127.0.0.1", 1)
            socket = Mock(send=self.take, recv=self.give, getsockname=lambda: ("127.0.0.1", 1))
            port = SimpleNamespace(_addressType=IPv4Address, _realPortNumber=1)
            self.transport = tcp.Server(
                socket, self.protocol, ("127.0.0.1", 1), port, 0, self.reactor
            )
            self.transport.getPeer = self.transport.getHost = lambda: address
            self.protocol.makeConnection(self.transport)
            self.protocol.dataReceived(HANDSHAKE)
            self.protocol.serverAccept()
        self.flush()
        self.written.clear()
        self.read_queue()
        if self.is_short:
            self.writer = self.protocol.writer
            self.writer.on_text = lambda text: self.messages.append(
                {"type": "websocket.receive", "text": text}
            )

    def clock(self):
        return patch.object(txaio.config, "loop", self.reactor)

    def take(self, data):
        if not (write_size := next(self.write_sizes)):
            raise BlockingIOError(tcp.EWOULDBLOCK, "")
        self.written += data[:write_size]
        return min(write_size, len(data))

    def give(self, most):
        if failure := self.failure:
            self.failure = None  # The system reports a failure once, and then the end of data.
            raise failure
        data, self.incoming = bytes(self.incoming[:most]), self.incoming[most:]
        return data

    def feed(self, data):
        self.incoming += data
        while self.incoming and self.transport in self.reactor.readers:
            (self.writer.read if self.is_short else self.read)()

    def read(self):
        if why := self.transport.doRead():
            self.reactor.removeReader(self.transport)
            self.reactor.removeWriter(self.transport)
            self.transport.connectionLost(Failure(why))

    def hang_up(self, reset):
        # Daphne writes at the loop's next turn and the short path at once, so let both catch up.
        self.flush()
        if self.transport in self.reactor.readers:
            self.failure = ConnectionResetError(errno.ECONNRESET, "") if reset else None
            with patch("config.server.short_path.call_paced", lambda callback: callback()):
                (self.writer.read if self.is_short else self.read)()

    def send(self, text):
        if self.is_short:
            self.writer.send_text(text)
        elif self.protocol.state == self.protocol.STATE_OPEN:
            self.protocol.handle_reply({"type": "websocket.send", "text": text})

    def close(self):
        self.read_queue()
        self.closed_by_us = True
        self.protocol.handle_reply({"type": "websocket.close", "code": 4012})

    def ping(self):
        if self.protocol.state == self.protocol.STATE_OPEN:
            with patch("time.time_ns", return_value=0):
                self.protocol._sendAutoPing()

    def write_some(self):
        if self.transport in self.reactor.writers and (why := self.transport.doWrite()):
            self.transport.connectionLost(Failure(why))

    def flush(self):
        write_sizes, self.write_sizes = self.write_sizes, cycle([2**20])
        while self.transport in self.reactor.writers:
            self.write_some()
        self.write_sizes = write_sizes

    def wait(self, seconds):
        self.flush()
        self.reactor.advance(seconds)
        self.reactor.advance(0)

    def read_queue(self):
        while not self.queue.empty():
            message = self.queue.get_nowait()
            if not (self.closed_by_us and message["type"] == "websocket.receive"):
                self.messages.append(message)

    def play(self, steps):
        with self.clock():
            for name, *arguments in [*steps, ("wait", 0), ("read_queue",)]:
                getattr(self, name)(*arguments)
        return self


def frame(first, payload, mask=b"\x01\x80\x7f\xff"):
    flag, size = 0x80 if mask else 0, len(payload)
    length = bytes([flag | size]) if size < 126 else bytes([flag | 126]) + size.to_bytes(2)
    masked = bytes(byte ^ key for byte, key in zip(payload, cycle(mask or b"\0"), strict=False))
    return bytes([first]) + length + mask + masked


masks = st.binary(min_size=4, max_size=4)
texts = st.one_of(
    st.text(st.characters(codec="ascii"), max_size=40),
    st.text(max_size=10),
    st.sampled_from([1, 124, 125, 126, 127, 300]).map(lambda size: "x" * size),
)
payloads = texts.map(str.encode)
whole_texts = st.builds(frame, st.just(FINAL | TEXT), payloads, masks)
controls = st.builds(frame, st.sampled_from([FINAL | PING, FINAL | PONG]), st.binary(max_size=9))
looks_like_a_frame = st.builds(frame, st.just(FINAL | BINARY), whole_texts, st.just(bytes(4)))
fragmented = st.tuples(
    st.builds(frame, st.sampled_from([TEXT, BINARY]), payloads, masks),
    controls | st.builds(frame, st.just(0), payloads) | whole_texts,
    st.builds(frame, st.just(FINAL), payloads, masks),
).map(list)
faulty = st.one_of(
    st.builds(frame, st.just(FINAL | TEXT), st.binary(max_size=9), masks),  # This is seldom UTF-8.
    st.builds(frame, st.integers(0, 255), payloads, masks | st.just(b"")),
    st.builds(frame, st.just(FINAL | CLOSE), st.sampled_from([b"", b"\x03\xe8", b"\0\0\xff"])),
    st.binary(min_size=1, max_size=12),
)


def fed(*chunks):
    return [("feed", chunk) for chunk in chunks if chunk]


@st.composite
def split(draw, frames):
    """Cuts frames into chunks, often where a header ends, so that a payload looks like a frame."""
    data = b"".join(draw(st.lists(frames, min_size=1, max_size=3)))
    cuts = draw(st.lists(st.integers(0, len(data)) | st.sampled_from([1, 2, 6]), max_size=3))
    return fed(*(data[start:end] for start, end in pairwise([0, *sorted(cuts), None])))


sent_texts = texts.filter(bool) | st.sampled_from([65_535, 65_536]).map(lambda size: "y" * size)
harmless = st.one_of(
    whole_texts.map(fed),
    split(whole_texts | controls | looks_like_a_frame),
    st.lists(sent_texts.map(lambda text: ("send", text)), min_size=1, max_size=2),
    st.sampled_from([[("read_queue",)], [("write_some",)], [("flush",)], [("ping",)]]),
)
risky = st.one_of(
    faulty.map(fed),
    split(faulty | whole_texts),
    fragmented.map(lambda frames: fed(*frames)),
    st.sampled_from([[("close",)], [("wait", 31)], [("hang_up", False)], [("hang_up", True)]]),
)
scripts = st.tuples(st.lists(harmless, max_size=5), st.lists(harmless | risky, max_size=4)).map(
    lambda parts: [step for part in parts for steps in part for step in steps]
)
HELLO = frame(FINAL | TEXT, b"hello")


@settings(max_examples=400)
@given(scripts, st.lists(st.sampled_from([0, 1, 3, 100, 2**20]), min_size=1, max_size=4))
@example([("ping",), *fed(HELLO), ("wait", 31)], [2**20])
@example(fed(frame(TEXT, b"a"), HELLO), [2**20])
@example(fed(b"\x82", HELLO), [2**20])
@example(fed(bytes([FINAL | BINARY, 0x80 | len(HELLO), 0, 0, 0, 0]), HELLO), [2**20])
@example(fed(bytes([FINAL | PING, 0x80 | len(HELLO), 0, 0, 0, 0]), HELLO), [2**20])
@example(fed(frame(FINAL | TEXT, b"x" * 126, bytes(4))[:132]), [2**20])
@example(fed(frame(FINAL | TEXT, "é".encode()) + HELLO, frame(FINAL | TEXT, b"last")), [2**20])
@example([*fed(HELLO), ("ping",), ("flush",), *fed(HELLO), ("wait", 31)], [2**20])
@example([*fed(HELLO), ("close",), ("flush",), *fed(HELLO), ("send", "late")], [2**20])
@example([*fed(HELLO, b"\x81"), *fed(HELLO)], [2**20])
@example([("ping",), ("wait", 29), ("send", "a"), ("wait", 2), ("send", "late")], [2**20])
@example([*fed(HELLO), ("hang_up", True), ("send", "late")], [2**20])
@example([("send", "a"), ("hang_up", False)], [1])
@example(fed(frame(FINAL | TEXT, b"\xc3")), [2**20])
@example([("send", "first"), ("write_some",), ("send", "second")], [1])
def test_the_short_path_behaves_like_stock_daphne(steps, write_sizes):
    stock = Connection(WebSocketProtocol, write_sizes).play(steps)
    short = Connection(ShortPathSocket, write_sizes).play(steps)
    assert short.messages == stock.messages
    assert short.protocol.state == stock.protocol.state
    assert short.transport._aborting == stock.transport._aborting
    if stock.transport._aborting:  # An abort throws away what had not been written yet.
        shorter, longer = sorted([stock.written, short.written], key=len)
        assert longer.startswith(shorter)
    else:
        assert short.written == stock.written


def test_a_small_frame_takes_the_short_path_both_ways():
    connection = Connection(ShortPathSocket, [2**20])
    connection.feed(HELLO)
    connection.send("hi")
    assert connection.messages[-1]["text"] == "hello"
    assert connection.written == b"\x81\x02hi"


def test_a_writer_pings_and_hears_pongs_but_never_hides_daphnes_own_ping():
    connection, pongs = Connection(ShortPathSocket, [2**20]), []
    connection.writer.on_pong = pongs.append
    connection.writer.send_ping(b"ours")
    connection.play([*fed(frame(FINAL | PONG, b"ours")), ("ping",)])
    connection.writer.send_ping(b"later")
    connection.flush()
    assert pongs == [b"ours"]
    assert connection.written.startswith(b"\x89\x04ours")
    assert b"later" not in connection.written


async def batch_sizes(count_done, total):
    """Returns how much of a crowd's work was done at a time, with other tasks let in between."""
    counts = [0]
    async with asyncio.timeout(PATIENCE):
        while counts[-1] < total:
            counts.append(count_done())
            await asyncio.sleep(0)
    return [after - before for before, after in pairwise(counts) if after > before]


async def test_a_crowd_is_pinged_a_few_at_a_time():
    crowd = [Connection(ShortPathSocket, [2**20]) for _ in range(pacing.AT_A_TIME + 1)]

    def count_pinged():
        for connection in crowd:
            connection.flush()
        return sum(each.written.startswith(bytes([FINAL | PING])) for each in crowd)

    with crowd[0].clock():
        for connection in crowd:
            connection.protocol.last_ping = 0
            connection.protocol.check_timeouts()
        assert count_pinged() == 0
        assert await batch_sizes(count_pinged, len(crowd)) == [pacing.AT_A_TIME, 1]


def test_a_closed_socket_is_freed_without_the_garbage_collector():
    connection = Connection(ShortPathSocket, [2**20])
    socket = weakref.ref(connection.protocol)
    gc.disable()
    try:
        with connection.clock():
            connection.transport.connectionLost(Failure(ConnectionDone()))
        for mock in connection.protocol.server, connection.reactor._asyncioEventloop:
            mock.reset_mock()  # A mock keeps references to its arguments.
        del connection.protocol, connection.writer
        assert socket() is None
    finally:
        gc.enable()


async def test_the_first_requests_of_a_crowd_are_read_a_few_at_a_time():
    reactor, protocol = MemoryReactorClock(), Mock(**{"dataReceived.return_value": None})
    port = SimpleNamespace(_addressType=IPv4Address, _realPortNumber=1)
    socket = Mock(recv=lambda most: HANDSHAKE)
    for _ in range(pacing.AT_A_TIME + 1):
        pacing.PacedConnection(socket, protocol, ("127.0.0.1", 1), port, 0, reactor)

    def count_read():
        for connection in reactor.getReaders():
            connection.doRead()
            connection.stopReading()  # The client has nothing more to send.
        return protocol.dataReceived.call_count

    assert count_read() == 0
    assert await batch_sizes(count_read, pacing.AT_A_TIME + 1) == [pacing.AT_A_TIME, 1]
