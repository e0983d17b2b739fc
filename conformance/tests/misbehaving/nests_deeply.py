from _base import raw, serve

DEEP = b"[" * 100_000 + b"]" * 100_000
serve(lambda reply: raw(b'{"id": %d, "results": [{"approve": %s}]}\n' % (reply["id"], DEEP)))
