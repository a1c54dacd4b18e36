"""The channel layer between processes: channels-redis's pub/sub, in batches.

The other layer of channels-redis will not do, as all of a process's channels share its capacity of
100. This one uses private fields of channels-redis and redis-py, so pyproject.toml bounds both.
"""

import asyncio
import logging
from collections.abc import Sequence
from functools import partial
from types import SimpleNamespace
from typing import Any

import hiredis
import msgspec
from channels_redis.pubsub import RedisPubSubChannelLayer
from redis import exceptions
from redis._parsers.hiredis import NOT_ENOUGH_DATA
from redis.asyncio import ConnectionPool
from redis.asyncio.client import PubSub

from games.net.delivery.envelopes import pack, unpack
from games.net.layer import CAPACITY, Listener, Mailbox, Outgoing, hand_over
from games.net.metrics import DROPS

logger = logging.getLogger(__name__)

PUBLISH_ALL = "for i = 1, #ARGV, 2 do redis.call('PUBLISH', ARGV[i], ARGV[i + 1]) end"
MESSAGES_A_CALL = 500  # Redis does nothing else while it runs a script, so scripts stay short.
TIMEOUT_SECONDS = 5


class RedisLayer(RedisPubSubChannelLayer):  # type: ignore[misc]
    send_interval = 0.016  # A send wakes three processes, so sends are rarer here.

    def __init__(self, hosts: Sequence[str], prefix: str) -> None:
        super().__init__(hosts=hosts, prefix=prefix)
        # The messages get a bare connection, as redis-py's client would cost more than Redis does.
        pool: Any = ConnectionPool.from_url(hosts[0], socket_timeout=None)
        self._sender = pool.make_connection()
        self._sending = asyncio.Lock()
        self._group_prefix = f"{prefix}__group__"
        self._has_warned = False

    async def new_channel(self) -> str:
        layer = self._get_layer()
        (shard,) = layer._shards
        shard._ensure_redis()
        # This must come before the first subscription, which the new reader would not have.
        if not isinstance(shard._pubsub, BatchReadingPubSub):
            shard._pubsub = BatchReadingPubSub(shard)
        channel: str = await layer.new_channel()
        layer.channels[channel] = Mailbox(CAPACITY)  # The layer's own queue has no bound.
        return channel

    async def listen(self, listener: Listener) -> str:
        channel, take = await self.new_channel(), partial(self._take, listener)
        self._get_layer().channels[channel] = SimpleNamespace(put_nowait=take)
        return channel

    def _take(self, listener: Listener, data: bytes) -> None:
        """After an exception, channels-redis would read nothing for any room for a second."""
        try:
            hand_over(listener, unpack(data))
        except msgspec.DecodeError as error:
            DROPS.labels("post").inc()
            if not self._has_warned:  # Such messages may come with every frame.
                self._has_warned = True
                logger.warning("Another version may be sending unreadable messages: %s", error)

    def stop_listening(self, channel: str) -> None:
        self._get_layer().channels.pop(channel, None)

    async def send_all(self, messages: Sequence[Outgoing]) -> None:
        """A round trip for each message would cost more than making its frame did."""
        for first in range(0, len(messages), MESSAGES_A_CALL):
            command: list[Any] = ["EVAL", PUBLISH_ALL, 0]
            for address, is_group, envelopes in messages[first : first + MESSAGES_A_CALL]:
                name = self._group_prefix + address if is_group else address
                command += (name, pack(envelopes))
            try:
                async with self._sending, asyncio.timeout(TIMEOUT_SECONDS):
                    await self._sender.send_packed_command(hiredis.pack_command(tuple(command)))
                    await self._sender.read_response()
            except TimeoutError:  # The log takes redis-py's own error for an outage.
                raise exceptions.TimeoutError("Redis took too long to answer") from None

    async def flush(self) -> None:
        await self._sender.disconnect()
        await self._get_layer().flush()


class BatchReadingPubSub(PubSub):
    """Reads all that has already arrived, without a timer and a retry for each message."""

    def __init__(self, shard: Any) -> None:
        super().__init__(shard._redis.connection_pool)
        self._take = shard._receive_message

    async def get_message(self, *arguments: Any, **options: Any) -> None:
        message = await super().get_message(*arguments, **options)
        self._take(message)
        if message and self.connection:
            reader = self.connection._parser._reader
            while (response := reader.gets()) is not NOT_ENOUGH_DATA:
                if isinstance(response, Exception):
                    raise response
                if response[0] == b"message":
                    self._take({"channel": response[1], "data": response[2]})
                else:
                    await self.handle_message(response)
