"""What the active host does for operators between commands.

The store is how other processes reach it: the notice may come from another host, and orders come from the
command line. Nothing here is urgent, so whatever the store refuses is tried again in the next round.
"""

import asyncio
import contextlib
import itertools
from collections.abc import Awaitable, Callable, Sequence

from tablecast.core.operators.model import Notice
from tablecast.core.world import World
from tablecast.store.interface import ClubStore, Unavailable

_ROUND_SECONDS = 1.0
_ROUNDS_TO_A_CENSUS = 60
_ORDERS_A_ROUND = 200


class Club:
    def __init__(
        self,
        store: ClubStore,
        world: World,
        now: Callable[[], int],
        carry_out: Callable[[Sequence[bytes]], Awaitable[bool]],
        show_notice: Callable[[Notice], None],
        show_size: Callable[[int], None],
    ) -> None:
        """`carry_out` handles commands from the shell, and says whether all that they changed is stored."""
        self._store, self._world, self._now = store, world, now
        self._carry_out, self._show_notice, self._show_size = carry_out, show_notice, show_size
        self._seen: set[str] = set()

    def seen(self, session_id: str) -> None:
        """The session has arrived or gone."""
        self._seen.add(session_id)

    async def run(self) -> None:
        for count in itertools.count():
            with contextlib.suppress(Unavailable):
                self._show_notice(await self._store.notice())
                if count % _ROUNDS_TO_A_CENSUS == 0:  # else one who stays connected would seem long gone
                    self._seen |= self._world.present
                    self._show_size(await self._store.size())
                await self._mark_seen()
                await self._follow_orders()
            await asyncio.sleep(_ROUND_SECONDS)

    async def _mark_seen(self) -> None:
        seen, self._seen = self._seen, set()
        if seen:
            await self._store.mark_seen(seen, self._now())

    async def _follow_orders(self) -> None:
        """An order is deleted only after its commit. Carrying one out twice does no harm."""
        while orders := await self._store.orders(_ORDERS_A_ROUND):
            if not await self._carry_out([order.command for order in orders]):
                return
            await self._store.delete_orders(orders)
