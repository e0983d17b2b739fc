from _base import say, serve

serve(lambda reply: (print("DEBUG \x1b[2J counting"), say(reply)))
