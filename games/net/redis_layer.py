"""The channel layer between processes: channels-redis's pub/sub, bounded and in batches.

Pub/sub, as its other layer shares a capacity of 100 among a process's channels. This reaches into
its private fields, so pyproject.toml bounds its version.
"""

import math
from collections.abc import Sequence
from typing import Any

from channels_redis.pubsub import RedisPubSubChannelLayer
from redis.asyncio.client import PubSub

from games.net.layer import CAPACITY, Mailbox, Parcel

PUBLISH_ALL = "for i = 1, #ARGV, 2 do redis.call('PUBLISH', ARGV[i], ARGV[i + 1]) end"
PARCELS_A_CALL = 500  # Redis does nothing else while it runs a script


class RedisLayer(RedisPubSubChannelLayer):  # type: ignore[misc]
    async def new_channel(self) -> str:
        layer = self._get_layer()
        (shard,) = layer._shards
        shard._ensure_redis()
        if not isinstance(shard._pubsub, HastyPubSub):
            shard._pubsub = HastyPubSub(shard)
        channel: str = await layer.new_channel()
        layer.channels[channel] = Mailbox(CAPACITY)  # its own queue has no bound
        return channel

    async def send_all(self, parcels: Sequence[Parcel]) -> None:
        """A round trip for each would cost more than the frames that they carry."""
        layer = self._get_layer()
        (shard,) = layer._shards
        for first in range(0, len(parcels), PARCELS_A_CALL):
            arguments: list[str | bytes] = []
            for address, is_group, message in parcels[first : first + PARCELS_A_CALL]:
                name = layer._get_group_channel_name(address) if is_group else address
                arguments += (name, self.serialize(message))
            async with shard._lock:
                shard._ensure_redis()
                await shard._redis.eval(PUBLISH_ALL, 0, *arguments)


class HastyPubSub(PubSub):
    """Reads on through what has already arrived, without a timer and a retry for each message."""

    def __init__(self, shard: Any) -> None:
        super().__init__(shard._redis.connection_pool)
        self._take = shard._receive_message

    async def get_message(self, *arguments: Any, **options: Any) -> None:
        message = await super().get_message(*arguments, **options)
        self._take(message)
        while message and self.connection and await self.connection.can_read():
            response = await self.connection.read_response(timeout=math.inf, push_request=True)
            if response[0] == b"message":
                self._take({"channel": response[1], "data": response[2]})
            else:
                await self.handle_message(response)
