from _base import say, serve

serve(lambda reply: say({"id": reply["id"], "fault": "index out of range"}))
