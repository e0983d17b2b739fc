"""The part of the second implementation that takes readings and commands."""

from typing import Any

from quorumkit.faulty.sensor.correct_fusion import Message, Rule
from quorumkit.faulty.sensor.correct_latch import Latch, Source

UNITS = {"second": 1000, "minute": 60_000, "hour": 3_600_000}


class Inputs(Latch):
    """SEN-7, SEN-8, SEN-11, SEN-24 and SEN-26 to SEN-31. `on_reset` takes the command `reset`."""

    now: int

    def receive(self, msg: Message) -> None:
        getattr(self, f"on_{self.command(msg)}", self.read)(msg)

    def command(self, msg: Message) -> str:
        return msg["payload"].lower() if type(msg.get("payload")) is str else ""

    def topic(self, msg: Message) -> str | None:
        topic = msg.get("topic")
        return topic if type(topic) is str and topic.strip() else None

    def read(self, msg: Message) -> None:
        topic, value = self.topic(msg), self.value(msg.get("payload"))
        if topic is None or value is None:
            self.reject(msg)
        else:
            self.accept(topic, value, msg)

    def reject(self, msg: Message) -> None:
        self.emit("reading", ignored=True, rejectedValue=msg.get("payload"))

    def accept(self, topic: str, value: float, msg: Message) -> None:
        known, before = self.sources.get(topic, Source()), self.aggregate
        self.store(topic, value)
        self.last_reading = msg
        self.compute()
        self.announce(topic, known, before)
        self.evaluate()

    def store(self, topic: str, value: float) -> None:
        self.sources[topic] = Source(value, self.now)

    def announce(self, topic: str, known: Source, before: float | None) -> None:
        if known.at is None:
            self.emit("sourceadded", addedTopic=topic)
        elif known.stale:
            self.emit("sourcerecovered", recoveredTopic=topic)
        elif self.aggregate != before or not self.config["emit_on_change"]:
            self.emit("reading")

    def on_query(self, msg: Message) -> None:
        self.emit("query")

    def on_disable(self, msg: Message) -> None:
        already, self.disabled = self.disabled, True
        self.emit("disabled", ignored=already)

    def on_enable(self, msg: Message) -> None:
        already, self.disabled = not self.disabled, False
        self.emit("enabled", ignored=already)
        if not already:
            self.evaluate()

    def on_reset(self, msg: Message) -> None:
        self.clear()
        self.emit("reset")

    def on_remove(self, msg: Message) -> None:
        topic = msg.get("removetopic", "")
        if topic not in self.sources:
            return self.emit("sourceremoved", ignored=True, removedTopic=topic)
        self.delete(topic)
        self.emit("sourceremoved", removedTopic=topic)
        return self.evaluate()

    def delete(self, topic: str) -> None:
        del self.sources[topic]
        self.compute()

    def on_settrigger(self, msg: Message) -> None:
        self.answer("trigger", self.take_trigger(msg), msg.get("settrigger"))

    def on_setrelease(self, msg: Message) -> None:
        self.answer("release", self.take_release(msg), msg.get("setrelease"))

    def answer(self, side: str, taken: Any, given: Any) -> None:
        shown = {f"{side}Set": given if taken is None else taken}
        self.emit(f"{side}set", ignored=taken is None, **shown)
        if taken is not None:
            self.evaluate()

    def take_trigger(self, msg: Message) -> Rule | float | None:
        if self.boolean:
            rule = self.parse_rule(msg, "settrigger")
            self.rule = rule or self.rule
            return rule
        value = self.number(msg.get("settrigger"))
        if value is None or self.crossed(value, self.release):
            return None
        self.trigger = value
        return value

    def take_release(self, msg: Message) -> Rule | float | None:
        if self.boolean:
            rule = self.parse_rule(msg, "setrelease")
            self.release_rule = rule or self.release_rule
            return rule
        value = self.number(msg.get("setrelease"))
        if value is None or self.crossed(self.trigger, value):
            return None
        self.release = value
        return value

    def parse_rule(self, msg: Message, key: str) -> Rule | None:
        name = msg[key].strip().lower() if type(msg.get(key)) is str else None
        if name in ("any", "majority", "all") or (name, key) == ("sameastrigger", "setrelease"):
            return {"rule": name}
        if name == "atleastn":
            count = self.number(msg.get(f"{key}n"))
            return {"rule": name, "n": count} if count is not None and count >= 1 else None
        fraction = self.number(msg.get(key))
        return {"fraction": fraction} if fraction is not None and 0 <= fraction <= 1 else None

    def on_setstale(self, msg: Message) -> None:
        amount = self.number(msg.get("setstale"))
        if amount is None:
            return self.emit("staleset", ignored=True, staleSet=msg.get("setstale"))
        window = int(amount * self.unit(str(msg.get("setstaleunits"))))
        self.emit("staleset", ignored=window < 0, staleSet=window)
        return self.set_window(window) if window >= 0 else None

    def unit(self, name: str) -> int:
        return UNITS.get(name.lower().removesuffix("s"), 1)

    def set_window(self, window: int) -> None:
        self.window = window
        self.age()

    def due(self, source: Source) -> int | None:
        return source.at + self.window if self.window and source.at is not None else None

    def expired(self, source: Source) -> bool:
        due = self.due(source)
        return due is not None and due <= self.now

    def changing(self) -> list[str]:
        return [topic for topic, s in self.sources.items() if s.stale != self.expired(s)]

    def age(self) -> None:
        if changed := self.changing():
            self.mark(changed)
            self.evaluate()

    def mark(self, topics: list[str]) -> None:
        for topic in topics:
            self.sources[topic].stale = not self.sources[topic].stale
        self.compute()
        for topic in topics:
            if self.sources[topic].stale:
                self.emit("sourcestale", staleTopic=topic)
            else:
                self.emit("sourcerecovered", recoveredTopic=topic)
