import asyncio
import contextlib

import pytest

from tablecast.tasks import cancel_and_wait


async def test_a_task_that_swallows_cancellations_is_ended_even_if_the_caller_is_cancelled():
    async def stubborn():
        for _ in range(2):
            with contextlib.suppress(asyncio.CancelledError):
                await asyncio.Event().wait()
            caller.cancel()
        await asyncio.Event().wait()

    task = asyncio.create_task(stubborn())
    caller = asyncio.create_task(cancel_and_wait(task, None))
    with pytest.raises(asyncio.CancelledError):
        await caller
    assert task.cancelled()
