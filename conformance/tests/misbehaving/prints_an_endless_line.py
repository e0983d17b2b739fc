from _base import raw, serve


def endless(reply):
    while True:
        raw(b"x" * 2**16)


serve(endless)
