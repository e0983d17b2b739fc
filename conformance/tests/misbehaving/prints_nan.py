from _base import say, serve

serve(lambda reply: say({**reply, "results": [{"approve": float("nan")}]}))
