"""An implementation with two bugs. The fixtures find the first, and miss the second."""

from adapter import Change, serve


class HastyChange(Change):
    def push(self):
        self.stances = {}

    def take_stance(self, reviewer, stance):
        super().take_stance(reviewer.lower(), stance)


if __name__ == "__main__":
    serve("hasty-reviews", HastyChange)
