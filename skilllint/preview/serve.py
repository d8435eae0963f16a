"""Runs the preview of the command line until it is interrupted, reloading as files change."""

import asyncio
import threading
from collections.abc import Awaitable, Callable, Iterator

from skilllint.preview.catalog.publisher import Publication
from skilllint.preview.live import Live
from skilllint.settings import Settings

Updates = Callable[[threading.Event], Iterator[tuple[Publication, Settings]]]


async def serve(live: Live, transport: Awaitable[None], updates: Updates | None) -> None:
    """`updates` runs in a thread, and must end soon after its event is set."""
    loop, stop = asyncio.get_running_loop(), threading.Event()

    def reload() -> None:
        for update in updates(stop) if updates else ():
            if not stop.is_set():
                asyncio.run_coroutine_threadsafe(live.replace(*update), loop)
        stop.wait()

    tasks = [asyncio.ensure_future(each) for each in (transport, asyncio.to_thread(reload))]
    try:
        # If reloading fails, serving must end too: a stale catalog is worse than none.
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        for task in done:
            task.result()
    finally:
        stop.set()
