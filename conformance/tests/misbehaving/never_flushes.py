import json

from _base import serve

serve(answer=lambda reply: print(json.dumps(reply)))
