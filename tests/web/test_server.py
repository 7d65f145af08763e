import trio

from arena.web import server


async def app(scope, receive, send):
    await send({"type": "http.response.start", "status": 413, "headers": []})
    for more in (True, True, False):
        await send({"type": "http.response.body", "body": b"no", "more_body": more})


def test_a_client_that_hangs_up_on_an_early_answer_logs_no_error(caplog):
    async def visit(port):
        async with await trio.open_tcp_stream(server.LOOPBACK, port) as stream:
            await stream.send_all(b"POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n")
            assert (await stream.receive_some()).startswith(b"HTTP/1.1 413")
            await stream.send_eof()
            async for _ in stream:
                pass

    async def main():
        listener = server.listen()
        port = listener.getsockname()[1]
        async with trio.open_nursery() as nursery:
            nursery.start_soon(server.serve, app, listener)
            for _ in range(100):  # the order in which trio runs the two sides varies
                await visit(port)
            nursery.cancel_scope.cancel()

    trio.run(main)
    assert not caplog.records


def test_a_malformed_upgrade_and_an_unread_answer_neither_stop_nor_hold_the_server():
    """Both would with Hypercorn's public `serve`."""

    async def large(scope, receive, send):
        await send({"type": "http.response.start", "status": 200, "headers": []})
        await send({"type": "http.response.body", "body": bytes(32 << 20)})

    async def main():
        listener = server.listen()
        port = listener.getsockname()[1]
        request = b"GET / HTTP/1.1\r\nHost: localhost\r\n"
        async with trio.open_nursery() as nursery:
            nursery.start_soon(server.serve, large, listener)
            async with await trio.open_tcp_stream(server.LOOPBACK, port) as malformed:
                await malformed.send_all(request + b"Upgrade: h2c\r\nHTTP2-Settings: a\r\n\r\n")
                async for _ in malformed:
                    pass
            unread = await trio.open_tcp_stream(server.LOOPBACK, port)
            await unread.send_all(request + b"\r\n")
            assert (await unread.receive_some(12)) == b"HTTP/1.1 200"
            nursery.cancel_scope.cancel()
        await unread.aclose()

    trio.run(main)
