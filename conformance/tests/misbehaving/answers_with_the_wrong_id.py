from _base import say, serve

serve(lambda reply: say({**reply, "id": 999}))
