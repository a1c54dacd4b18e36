"""The channel layer between processes: channels-redis's pub/sub, bounded and in batches.

Pub/sub, as its other layer shares a capacity of 100 among a process's channels. This reaches into
its private fields and redis-py's, so pyproject.toml bounds their versions.
"""

import asyncio
from collections.abc import Sequence
from typing import Any

import hiredis
import msgspec
from channels_redis.pubsub import RedisPubSubChannelLayer
from redis import exceptions
from redis._parsers.hiredis import NOT_ENOUGH_DATA
from redis.asyncio import ConnectionPool
from redis.asyncio.client import PubSub

from games.net.layer import CAPACITY, Mailbox, Outgoing

PUBLISH_ALL = "for i = 1, #ARGV, 2 do redis.call('PUBLISH', ARGV[i], ARGV[i + 1]) end"
PARCELS_A_CALL = 500  # Redis does nothing else while it runs a script
PATIENCE = 5  # seconds for Redis to answer


class RedisLayer(RedisPubSubChannelLayer):  # type: ignore[misc]
    pace = 0.016  # a send wakes three processes, but an input should not wait over a tick
    serialize = staticmethod(msgspec.msgpack.encode)
    deserialize = staticmethod(msgspec.msgpack.Decoder().decode)

    def __init__(self, hosts: Sequence[str], prefix: str) -> None:
        super().__init__(hosts=hosts, prefix=prefix)
        # Of its own, as Redis's client spends more on a command than Redis does on a wake's frames.
        pool: Any = ConnectionPool.from_url(hosts[0], socket_timeout=None)
        self._sender = pool.make_connection()
        self._sending = asyncio.Lock()
        self._mailboxes: dict[str, Mailbox] = {}
        self._group_prefix = f"{prefix}__group__"

    async def new_channel(self) -> str:
        layer = self._get_layer()
        (shard,) = layer._shards
        shard._ensure_redis()
        if not isinstance(shard._pubsub, BatchReadingPubSub):
            shard._pubsub = BatchReadingPubSub(shard)
        channel: str = await layer.new_channel()
        # In place of its own queue, which has no bound.
        layer.channels[channel] = self._mailboxes[channel] = Mailbox(CAPACITY)
        return channel

    async def send_all(self, parcels: Sequence[Outgoing]) -> None:
        """A round trip for each would cost more than the frames that they carry."""
        for first in range(0, len(parcels), PARCELS_A_CALL):
            command: list[Any] = ["EVAL", PUBLISH_ALL, 0]
            for address, is_group, message in parcels[first : first + PARCELS_A_CALL]:
                name = self._group_prefix + address if is_group else address
                command += (name, self.serialize(message))
            try:
                async with self._sending, asyncio.timeout(PATIENCE):
                    await self._sender.send_packed_command(hiredis.pack_command(tuple(command)))
                    await self._sender.read_response()
            except TimeoutError:  # named as Redis's own, which the log knows for an outage
                raise exceptions.TimeoutError("Redis took too long to answer") from None

    async def receive(self, channel: str) -> Any:
        return self.deserialize(await self._mailboxes[channel].get())

    async def flush(self) -> None:
        await self._sender.disconnect()
        await self._get_layer().flush()


class BatchReadingPubSub(PubSub):
    """Reads on through what has already arrived, without a timer and a retry for each message."""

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
