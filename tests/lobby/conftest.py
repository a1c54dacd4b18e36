import pytest
from asgiref.sync import sync_to_async
from django.db import connections

from tests.lobby.worker.rig import Rig


@pytest.fixture
async def rig(transactional_db):
    rig = Rig()
    await rig.add_worker()
    yield rig
    await rig.close()
    await sync_to_async(connections.close_all)()
