import json
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[2] / "examples" / "node-red"
ADAPTER = EXAMPLE / "adapter.js"
SAMPLE = EXAMPLE / "sample" / "sensor-consensus.js"

HELLO = {"cmd": "hello", "protocol": 1}
CONFIGURE = {"op": "configure", "config": {}}
INPUT = {"op": "input", "msg": {}}
START = 1_767_225_600_000

# `say` sends a value on the last output.
NODE = """
const fs = require("fs");
module.exports = (RED) => {
  RED.nodes.registerType("sensor-consensus", function (config) {
    RED.nodes.createNode(this, config);
    const say = (said) => this.send([null, null, null, { said }]);
    const file = require("path").join(RED.settings.userDir, "state.json");
    %s
  });
};
"""


@pytest.fixture(autouse=True)
def _needs_node_red():
    if not shutil.which("node"):
        pytest.skip("install Node 20 or later")
    if not (EXAMPLE / "node_modules").is_dir():
        pytest.skip("npm ci --prefix conformance/examples/node-red")


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    (folder := tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    return folder


@pytest.fixture
def drive(tmp_path, scratch):
    """Gives the replies of a node, whose constructor has this body, to some scenarios."""

    def call(body, *scenarios, source=NODE):
        (tmp_path / "a nöde.js").write_text(source % body)
        requests = [{"cmd": "run", "id": 1, "steps": steps} for steps in scenarios]
        process = start(ADAPTER, "a nöde.js", requests=requests, cwd=tmp_path)
        assert process.returncode == 0, process.stderr
        assert not list(scratch.iterdir())
        return [json.loads(line) for line in process.stdout.splitlines()]

    return call


def start(*words, requests=(), cwd=None):
    lines = "".join(json.dumps(request) + "\n" for request in requests)
    command = ["node", *words]
    return subprocess.run(command, input=lines, cwd=cwd, capture_output=True, text=True, timeout=90)


def run(kit, node, *options):
    command = shlex.join(["node", str(ADAPTER), str(node)])
    return kit("run", "--exec", command, "--timeout", "60", *options)


def said(reply):
    return [[send[3].get("said") for send in result["sends"]] for result in reply["results"]]


def advance(ms):
    return {"op": "advance", "ms": ms}


def restart(ms):
    return {"op": "restart", "downtime_ms": ms}


def test_the_sample_passes_every_fixture_in_two_processes_at_once(kit):
    outcome = run(kit, SAMPLE, "--depth", "fixtures", "--jobs", "2")
    assert outcome.report["implementation"]["name"] == "sample-sensor-node"
    assert set(outcome.statuses.values()) == {"pass", "skip"}
    assert outcome.requirements("pass") == {f"SEN-{number}" for number in range(1, 36)}


def test_the_sample_passes_the_generated_checks_of_a_restart(kit):
    outcome = run(kit, SAMPLE, "--requirement", "SEN-35")
    ran = [check for check in outcome.report["checks"].values() if check["status"] != "skip"]
    assert {check["kind"] for check in ran} == {"fixture", "sweep", "property"}
    assert {check["status"] for check in ran} == {"pass"}


def test_a_node_that_sorts_numbers_as_text_fails_on_the_aggregate(kit, tmp_path):
    broken = shutil.copytree(SAMPLE.parent, tmp_path / "broken")
    values = broken / "values.js"
    values.write_text(values.read_text().replace("toSorted((a, b) => a - b)", "toSorted()"))
    outcome = run(kit, broken / SAMPLE.name, "--depth", "fixtures")
    assert outcome.status == 1
    assert outcome.requirements("fail", "error") == {"SEN-12", "SEN-13"}


def test_a_heartbeat_on_a_plain_interval_fails_once_and_for_that_reason(kit, tmp_path):
    node = shutil.copytree(SAMPLE.parent, tmp_path / "plain") / SAMPLE.name
    plain = 'timers.heartbeat = setInterval(() => sensor.emit("query", null), settings.heartbeat)'
    node.write_text(node.read_text().replace("beatAt(Date.now() + settings.heartbeat)", plain))
    outcome = run(kit, node, "--depth", "fixtures")
    [cause] = outcome.report["causes"]
    assert outcome.requirements("fail", "error") == set(cause["requirements"]) == {"SEN-32"}
    assert "beats every millisecond" in cause["behaves_like"]


def test_an_interval_overflows_on_the_virtual_clock_as_on_the_real_one(drive):
    body = "for (const ms of [2 ** 31 - 1, 2 ** 31]) setInterval(() => say(ms), ms);"
    real = start("-e", f"const say = (ms) => process.exit(console.log(String(ms))); {body}")
    [reply] = drive(body, [CONFIGURE, advance(3)])
    assert said(reply) == [[], [int(real.stdout)] * 3] == [[], [2**31] * 3]


def test_an_option_narrows_the_features():
    process = start(ADAPTER, "--features", "boolean,commands", SAMPLE, requests=[HELLO])
    assert json.loads(process.stdout)["profiles"]["sensor"]["features"] == ["boolean", "commands"]
    assert process.stderr == ""


def test_settings_arrive_as_the_editor_stores_them(drive):
    config = {"trigger": 0, "expected": ["a", "b"], "false_values": [], "stale_ms": 1500}
    [reply] = drive("say({ ...config })", [{"op": "configure", "config": config}])
    [[stored]] = said(reply)
    expected = {
        "triggervalue": "0",
        "releasevalue": "",
        "expectedsources": "a,b",
        "truevalues": "",
        "falsevalues": ",",
        "stalewindow": "1500",
        "stalewindowunits": "Millisecond",
        "emitonchange": True,
    }
    assert {key: stored[key] for key in expected} == expected


def test_a_node_may_use_the_runtime_and_print_as_it_likes(drive):
    body = """
    RED.httpAdmin.get("/x", RED.auth.needsPermission("x.read"), () => {});
    RED.events.once("flows:started", () => say("started"));
    this.on("input", (msg, send, done) => {
      for (const way of ["status", "error", "warn", "log", "debug", "trace"]) this[way](RED._("x"));
      console.log("noise");
      process.stdout.write("more noise");
      send([null, null, null, RED.util.cloneMessage({ said: RED.version() })]);
      done(new Error("reported, not thrown"));
    });
    """
    [[started], [version]] = said(drive(body, [CONFIGURE, INPUT])[0])
    assert (started, version[:4]) == ("started", "4.1.")


def test_a_node_may_be_a_class_that_is_registered_late(drive):
    source = """
    exports.__esModule = true;
    exports.default = async (RED) => {
      await new Promise((resolve) => setTimeout(resolve, 5));
      RED.nodes.registerType("sensor-consensus", class {
        constructor(config) { RED.nodes.createNode(this, config); %s }
      });
    };
    """
    [reply] = drive("this.send({ said: Date.now() })", [CONFIGURE], source=source)
    assert reply["results"] == [{"sends": [[{"said": START}, None, None, None]]}]


def test_a_message_is_recorded_as_it_was_when_sent(drive):
    body = """
    const msg = { inner: { count: 1 }, absent: undefined, aggregate: NaN };
    this.send([msg, null, [{}, {}]]);
    msg.inner.count = 2;
    this.send([null, null, null, null]);
    """
    [reply] = drive(body, [CONFIGURE])
    first = {"inner": {"count": 1}, "aggregate": "<NaN>"}
    assert reply["results"] == [{"sends": [[first, None, [{}, {}], None]]}]


def test_each_timer_runs_at_its_own_instant(drive):
    body = f"""
    const tell = (name) => () => say([name, new Date() - {START}]);
    const beat = setInterval(tell("beat"), 400).unref();
    setTimeout(() => clearInterval(beat), 900);
    setTimeout(tell("at once"));
    setTimeout(tell("overflow"), 2 ** 31);
    require("timers/promises").setTimeout(500).then(() => setImmediate(tell("promise")));
    setTimeout(() => setTimeout(tell("late"), 2 ** 31 - 1), 1000);
    """
    [reply] = drive(body, [CONFIGURE, advance(799), advance(1), advance(2**32)])
    assert said(reply) == [
        [["at once", 0]],
        [["overflow", 1], ["beat", 400], ["promise", 500]],
        [["beat", 800]],
        [["late", 2**31 + 999]],
    ]


@pytest.mark.parametrize(
    "saving",
    [
        'this.on("close", () => fs.writeFileSync(file, "kept"))',
        'this.on("close", (done) => fs.writeFile(file, "kept", done))',
        """this.on("close", (removed, done) => setTimeout(
             () => fs.promises.writeFile(file, removed ? "removed" : "kept").then(done), 5000))""",
        'setTimeout(() => fs.createWriteStream(file).end("kept"), 50)',
    ],
    ids=["at close", "with a callback", "late in a slow close", "debounced"],
)
def test_a_state_file_outlives_a_restart_but_not_its_scenario(drive, saving):
    body = f"""
    fs.promises.readFile(file, "utf8").catch(() => "none")
      .then((state) => say([state, Date.now() - {START}]));
    {saving};
    """
    scenario = [CONFIGURE, advance(50), restart(20)]
    for reply in drive(body, scenario, scenario):
        assert said(reply) == [[["none", 0]], [], [["kept", 70]]]


def test_no_context_timer_or_id_carries_over_to_the_next_scenario(drive):
    body = """
    const scopes = [this.context(), this.context().flow, this.context().global];
    say([...scopes.map((scope) => scope.get("used") ?? false), this.id in RED]);
    scopes.forEach((scope) => scope.set("used", true));
    RED[this.id] = setInterval(() => say("beat"), 10);
    """
    scenario = [CONFIGURE, advance(10)]
    for reply in drive(body, scenario, scenario):
        assert said(reply) == [[[False] * 4], ["beat"]]


def test_an_error_thrown_anywhere_is_a_fault_of_that_scenario_alone(drive):
    body = """
    const place = config.expectedsources;
    const failIn = (here) => () => { if (place === here) throw new Error(`thrown in ${here}`); };
    failIn("constructor")();
    this.on("input", failIn("input"));
    this.on("input", async () => failIn("promise")());
    this.on("close", failIn("close"));
    setTimeout(failIn("timer"), 1);
    fs.stat(file, failIn("callback"));
    """
    places = ["constructor", "input", "promise", "close", "timer", "callback"]
    scenarios = [
        [{"op": "configure", "config": {"expected": [place]}}, INPUT, advance(1), restart(0)]
        for place in [*places, "nowhere"]
    ]
    *faulty, sound = drive(body, *scenarios)
    faults = [reply["fault"].splitlines()[0] for reply in faulty]
    assert faults == [f"Error: thrown in {place}" for place in places]
    assert said(sound) == [[]] * 4


def test_a_signal_leaves_no_temporary_file(scratch):
    pipe = subprocess.PIPE
    with subprocess.Popen(["node", ADAPTER, SAMPLE], stdin=pipe, stdout=pipe, text=True) as process:
        print(json.dumps(HELLO), file=process.stdin, flush=True)
        process.stdout.readline()
        assert list(scratch.iterdir())
        process.terminate()
        process.wait(60)
    assert not list(scratch.iterdir())


@pytest.mark.parametrize(
    ("words", "source", "cause"),
    [
        ([], "", "give the path of one node's file"),
        (["missing.js"], "", "missing.js is not a file"),
        (["--features", "time", "node.js"], "", 'there is no feature "time"'),
        (["node.js"], "require('left-out')", "Cannot find module 'left-out'"),
        (["node.js"], "module.exports = {}", "does not export a function"),
        (["node.js"], "module.exports = () => {}", 'not the type "sensor-consensus"'),
    ],
)
def test_an_adapter_that_cannot_start_says_why(tmp_path, words, source, cause):
    (tmp_path / "node.js").write_text(source)
    process = start(ADAPTER, *words, cwd=tmp_path)
    assert (process.returncode, process.stdout) == (2, "")
    assert cause in process.stderr


def test_a_copy_without_its_packages_says_how_to_install_them(tmp_path):
    copy = shutil.copytree(EXAMPLE, tmp_path / "copy", ignore=lambda *_: ["node_modules"])
    process = start(copy / ADAPTER.name, SAMPLE)
    assert process.returncode == 2
    assert f'npm ci --prefix "{copy}"' in process.stderr
