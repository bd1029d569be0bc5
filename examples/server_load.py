"""Send so many clients at once to a small local server, and print how long the slowest waited.

guesscost run 1.. --below 200ms --tolerance 10% -- python examples/server_load.py {}
"""

import asyncio
import sys
import time

WORKERS, SECONDS_A_REQUEST = 4, 0.02


async def slowest_wait(clients):
    workers = asyncio.Semaphore(WORKERS)

    async def serve(_, writer):
        async with workers:
            await asyncio.sleep(SECONDS_A_REQUEST)
        writer.close()

    async def ask(port):
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        await reader.read()
        writer.close()

    async with await asyncio.start_server(serve, "127.0.0.1", 0, backlog=clients) as server:
        port, began = server.sockets[0].getsockname()[1], time.perf_counter()
        await asyncio.gather(*(ask(port) for _ in range(clients)))
        return time.perf_counter() - began


print(f"slowest: {1000 * asyncio.run(slowest_wait(int(sys.argv[1]))):.1f} ms")
