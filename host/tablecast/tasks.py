"""Ends asyncio tasks for certain."""

import asyncio
from typing import Any

_AGAIN_SECONDS = 0.1


async def cancel_and_wait(*tasks: "asyncio.Future[Any] | None") -> None:
    """Cancels the tasks until they have ended, even if the caller is cancelled meanwhile.

    Once is not enough: on Python 3.11 `asyncio.wait_for`, which pymongo uses, swallows a cancellation that
    comes together with its result. A task's cleanup may be cancelled too, so it must be short or shielded.
    """
    interrupted = None
    while running := [task for task in tasks if task is not None and not task.done()]:
        for task in running:
            task.cancel()
        try:
            await asyncio.wait(running, timeout=_AGAIN_SECONDS)
        except asyncio.CancelledError as error:
            interrupted = error
    if interrupted is not None:
        raise interrupted
