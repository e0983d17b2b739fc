import shutil

import pytest

from quorumkit._kit.report.html import matrix_to_html, to_html
from quorumkit._kit.report.matrix import compare
from quorumkit._kit.report.model import Cases, Difference
from quorumkit._kit.report.rerun import rerun_command
from tests_support.sample_reports import check, failure, mixed, report, with_causes, with_text

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on the PATH")

FLAGS = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
]
PHONE = {"width": 360, "height": 740}
TIE = "a tie does not carry"

LEAST_CONTRAST = """() => {
  const luminance = (colour) => colour.match(/[\\d.]+/g).slice(0, 3)
    .map((part) => part / 255).map((c) => c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4)
    .reduce((sum, c, index) => sum + c * [0.2126, 0.7152, 0.0722][index], 0.05);
  const behind = (element) => {
    const colour = getComputedStyle(element).backgroundColor;
    return colour === "rgba(0, 0, 0, 0)" ? behind(element.parentElement) : colour;
  };
  return Math.min(...[...document.body.querySelectorAll("*")].map((element) => {
    const pair = [getComputedStyle(element).color, behind(element)].map(luminance);
    return Math.max(...pair) / Math.min(...pair);
  }));
}"""


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM, args=FLAGS)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a page, which may ask for nothing else, and may log no error."""
    pages, troubles = [], []
    file = tmp_path / "report.html"

    def visit(source=None, fragment="", **options):
        file.write_text(source or to_html(mixed()), encoding="utf-8")
        pages.append(page := browser.new_page(**options))
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda trouble: troubles.append(trouble))
        page.on("request", lambda r: r.url.startswith(file.as_uri()) or troubles.append(r))
        page.goto(file.as_uri() + fragment)
        return page

    visit.troubles = troubles
    yield visit
    for page in pages:
        page.close()
    assert troubles == []


def check_in(page, name):
    return page.locator(".check").filter(has=page.get_by_text(name, exact=True))


def open_everything(page):
    page.evaluate("document.querySelectorAll('details').forEach((d) => (d.open = true))")


def test_the_search_finds_checks_by_string_requirement_and_status(visit):
    page = visit()
    shown = page.locator(".check:visible .name")
    page.get_by_role("searchbox").fill("PROXY co")
    expect(shown).to_have_text(["a proxy counts", "a proxy counts once"])
    expect(page.get_by_role("status")).to_have_text("2 of 8 checks")
    expect(shown.first).to_be_in_viewport()
    page.get_by_role("searchbox").fill("VOT-1")
    expect(shown).to_have_count(3)
    page.get_by_role("combobox").select_option("pass")
    expect(shown).to_have_text(["a majority carries"])


def test_a_link_opens_its_check_in_a_fresh_page(visit):
    page = visit(fragment="#" + check_in(visit(), TIE).get_attribute("id"))
    expect(check_in(page, TIE).locator(".name")).to_be_in_viewport()
    expect(check_in(page, TIE).locator(".difference")).to_be_visible()


def test_the_keyboard_leads_from_a_search_to_a_requirement_and_on_to_a_check(visit):
    page = visit()
    page.keyboard.type("/a tie")
    for key in ("Tab", "Tab", "Tab", "Enter", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#VOT-1 summary")).to_be_focused()
    expect(page.locator("#VOT-1 li")).to_have_count(3)
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(check_in(page, "every small tally is right").locator(".difference")).to_be_visible()


def test_it_reads_with_scripts_off(visit):
    page = visit(java_script_enabled=False)
    expect(page.get_by_role("searchbox")).to_have_count(0)
    expect(page.locator(".cause .difference").first).to_be_visible()
    page.locator("#VOT-1 summary").click()
    page.locator("#VOT-1").get_by_role("link", name=TIE).click()
    expect(check_in(page, TIE).locator(".name")).to_be_in_viewport()


@pytest.mark.parametrize("render", [to_html, lambda r: matrix_to_html(compare([("a", r)] * 4))])
def test_nothing_is_wider_than_a_phone(visit, render):
    page = visit(render(with_text(mixed(), "w" * 80)), viewport=PHONE)
    open_everything(page)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


@pytest.mark.parametrize(
    ("scheme", "paper"), [("light", "rgb(247, 247, 244)"), ("dark", "rgb(18, 21, 24)")]
)
def test_all_text_has_enough_contrast(visit, scheme, paper):
    page = visit(color_scheme=scheme)
    expect(page.locator("body")).to_have_css("background-color", paper)
    assert page.evaluate(LEAST_CONTRAST) >= 4.5


def test_print_is_light_and_has_every_cause_open(visit):
    page = visit(color_scheme="dark")
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
    expect(page.locator("nav")).to_be_hidden()
    expect(page.locator(".cause .steps:visible")).to_have_count(4)
    expect(page.locator(".check:visible")).to_have_count(6)


def test_hostile_text_is_shown_and_never_run(visit):
    text = "</script><script>alert(1)</script><img src=x onerror=alert(1)>"
    page = visit(to_html(with_text(mixed(), text)))
    page.get_by_role("searchbox").fill(f"carry{text}")
    expect(page.locator(".check:visible .name")).to_have_text([TIE + text])


def test_the_policy_stops_a_script_that_got_into_the_page(visit):
    page = visit(to_html(mixed()).replace("<main>", "<main><script>ran = true</script>"))
    assert page.evaluate("typeof ran") == "undefined"
    assert "Content Security Policy" in visit.troubles.pop().text


def numbered(n):
    return f"ballot number {n} is counted"


@pytest.fixture(scope="module")
def long_page():
    checks = {numbered(n): check(scenario=f"Box {n // 3}") for n in range(150)}
    return to_html(report({**mixed().checks, **checks}))


def top_of(locator):
    return locator.bounding_box()["y"]


def expect_top(locator, top):
    """Waits until it is that far below the top of the window."""
    is_there = "([element, top]) => Math.abs(element.getBoundingClientRect().top - top) < 2"
    locator.page.wait_for_function(is_there, arg=[locator.element_handle(), top], timeout=5000)


def found_and_opened(page, name):
    page.get_by_role("searchbox").fill("counted ballot")
    opened = check_in(page, name)
    opened.locator("summary").click()
    opened.locator(".facts").hover()
    return opened


@pytest.mark.parametrize("fragment", ["", "#VOT-1"])
def test_back_returns_to_the_search_the_open_check_and_the_place(visit, long_page, fragment):
    page = visit(long_page, fragment)
    opened = found_and_opened(page, numbered(100))
    top = top_of(opened)
    opened.get_by_role("link", name="VOT-1").click()
    expect(page.locator("#VOT-1 header")).to_be_in_viewport()
    page.go_back()
    expect(page.get_by_role("searchbox")).to_have_value("counted ballot")
    expect(opened.locator(".facts")).to_be_in_viewport()
    expect_top(opened, top)
    page.go_forward()
    expect(page.locator("#VOT-1 header")).to_be_in_viewport()


def test_the_link_to_a_passing_check_survives_a_reload(visit, long_page):
    page = visit(long_page)
    opened = found_and_opened(page, numbered(100))
    opened.get_by_role("link", name="link to this check").click()
    page.reload()
    expect(opened.locator(".facts")).to_be_in_viewport(ratio=1)
    fresh = visit(long_page, "#" + page.url.partition("#")[2])
    fresh.reload()
    expect(check_in(fresh, numbered(100)).locator(".facts")).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("scripts", [True, False])
def test_the_bar_hides_no_target_on_a_phone(visit, long_page, scripts):
    page = visit(long_page, viewport=PHONE, java_script_enabled=scripts)
    bar = page.locator("nav")
    targets = ["claims", "failures", "specification", "checks", "VOT-2"]
    targets += [
        e.get_attribute("id") for e in (page.locator(".cause").last, check_in(page, numbered(9)))
    ]
    for target in targets:
        page.goto(f"{page.url.partition('#')[0]}#{target}")
        expect(page.locator(f"#{target}")).to_be_in_viewport()
        assert top_of(page.locator(f"#{target}")) >= top_of(bar) + bar.bounding_box()["height"]


@pytest.mark.parametrize("typed", ["", "proxy"])
def test_slash_and_escape_keep_the_place(visit, long_page, typed):
    page = visit(long_page)
    page.locator(".profile > summary").click()
    reading = check_in(page, numbered(70))
    reading.locator("summary").click()
    top = top_of(reading)
    page.keyboard.press("/")
    assert top_of(reading) == top
    page.keyboard.type(typed)
    page.keyboard.press("Escape")
    expect_top(reading, top)
    expect(reading.locator("summary")).to_be_focused()


def test_the_search_takes_a_line_from_any_log(visit):
    odd = "a proxy's vote | counts"
    page = visit(to_html(report({**mixed().checks, odd: check()})))
    lines = {
        TIE: [
            f"  fail   {TIE}",
            f"  pass   {TIE}",
            f"fail (a wrong approval): {TIE}",
            f"    {TIE}: carried: expected false, got true",
            f"FAILED quorumkit::{TIE} - Failed: fail (a wr...",
            "FAILED quorumkit::a tie does not ca...",
            f"| ✗ fail | {TIE} | VOT-1 | `carried: expected false` |",
            f"**✗ fail, a wrong approval** VOT-1: `{TIE}` (1 more check with this cause)",
            f"Run it alone: quorumkit run --exec 'node adapter.js' --check '{TIE}'",
            f"2031-01-01T10:00:00Z \x1b[31m\x1b[1mfail\x1b[0m: \x1b[1m{TIE}\x1b[0m",
            f'"{TIE}"',
            f"\u201c{TIE}\u201d",
            "a\u00a0tie \t does\u202fnot  car\u200bry ",
            "carry tie",
            "VOT-1 fail carry",
        ],
        odd: ["a proxy\u2019s vote \\| counts", "--check 'a proxy'\"'\"'s vote | counts'", "|"],
        "a proxy counts once": ["  known  a proxy counts once"],
    }
    for name, pasted in lines.items():
        for line in pasted:
            page.get_by_role("searchbox").fill(line)
            assert page.locator(".check:not([hidden]) .name").all_text_contents() == [name], line
    page.get_by_role("searchbox").fill("VOT-11")
    expect(page.get_by_text("No check matches")).to_be_visible()


def test_a_command_can_be_copied(visit):
    page = visit()
    command = page.locator(".cause .command").first
    command.get_by_role("button", name="Copy").click()
    expect(command.get_by_role("button")).to_have_text("Copied")
    page.get_by_role("searchbox").press("ControlOrMeta+v")
    expect(page.get_by_role("searchbox")).to_have_value(rerun_command(mixed(), TIE))


def test_a_cut_result_and_folded_steps_open_without_scripts(visit):
    cause = visit(to_html(with_causes()), java_script_enabled=False).locator(".cause").first
    assert '"p75"' not in cause.inner_text()
    cause.locator(".cut > summary").click()
    assert cause.inner_text().count('"p75"') == 1
    cause.get_by_text("The steps with nothing folded").click()
    assert cause.inner_text().count('"p75"') == 2


def test_the_odd_vote_and_a_late_difference_are_in_sight_on_a_phone(visit):
    votes = [{"voter": f"p{n}", "vote": "no" if n == 617 else "yes"} for n in range(1000)]
    late = Difference(at=[], expected=[*range(500)], actual=[*range(499), -1])
    long = failure("VOT-1", steps=[{"op": "count", "votes": votes}], results=[{}], difference=late)
    page = visit(to_html(report({TIE: check("fail", failures=[long])})), viewport=PHONE)
    page.locator(".cause .steps").evaluate("steps => steps.scrollIntoView()")
    expect(page.locator(".cause .steps").get_by_text('"no"')).to_be_in_viewport(ratio=1)
    expect(page.locator(".cause").get_by_text("element 500: expected 499")).to_be_in_viewport()


def test_a_partial_page_says_what_was_not_judged(visit):
    cases = Cases(passed=12, unsupported=88, not_implemented={"count": 88})
    page = visit(to_html(report({TIE: check("unsupported", cases=cases)})), viewport=PHONE)
    for said in ("88% of the cases", "88 of 100 cases", "the operation count (88 cases)"):
        expect(page.get_by_text(said)).to_be_in_viewport()


def test_the_verdict_leads_to_a_consequence_and_that_to_its_cause(visit):
    page = visit(to_html(with_causes()), viewport=PHONE)
    expect(page.locator(".verdict")).to_contain_text("Only as a consequence, it also fails VOT-2.")
    page.locator(".verdict").get_by_role("link", name="VOT-2").click()
    expect(page.locator("#VOT-2")).to_contain_text("fails only as a consequence of VOT-1")
    page.locator("#VOT-2").get_by_role("link", name="cause 1").click()
    cause = page.locator(".cause:target")
    expect(cause.get_by_text("Cause 1 breaks VOT-1")).to_be_in_viewport()
    expect(cause.get_by_text("Behaves like: The vote of a member who left")).to_be_in_viewport()
    expect(cause.locator(".behaves code")).to_have_text("count")
    expect(cause).to_contain_text("VOT-2, only as a consequence")


def test_each_failure_of_a_check_leads_to_its_own_cause(visit):
    page = visit(to_html(with_causes()))
    page.get_by_role("searchbox").fill(TIE)
    check_in(page, TIE).locator(".name").click()
    headings = check_in(page, TIE).get_by_role("heading", name="Failure")
    expect(headings).to_have_text(["Failure 1 of 2 cause 1", "Failure 2 of 2 cause 2"])
    headings.last.get_by_role("link").click()
    expect(page.locator(".cause:target .message")).to_have_text("the count is not repeatable")
    expect(page.locator(".cause:target .message")).to_be_in_viewport()
