from _base import raw, serve

serve(lambda reply: raw(b'{"id": %d, "results": [{"approve": 1}], "x": "\xff"}\n' % reply["id"]))
