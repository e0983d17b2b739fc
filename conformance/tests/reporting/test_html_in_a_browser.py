import shutil

import pytest

from quorumkit._kit.report.html import matrix_to_html, to_html
from quorumkit._kit.report.matrix import compare
from tests_support.sample_reports import mixed, with_text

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
