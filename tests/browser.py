"""Debian's Chromium and conda-forge's Firefox, kept off the network."""

from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright
from selenium import webdriver

from tests.support import ROOT, need, program

_QUIET = [
    *("--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"),
    *("--no-proxy-server", "--host-resolver-rules=MAP skills.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
]


@contextmanager
def new_page(patience=30, **options):
    chromium = program("chromium")
    expect.set_options(timeout=patience * 1000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=_QUIET)
        page = browser.new_page(**{"viewport": {"width": 1280, "height": 720}, **options})
        page.set_default_timeout(patience * 1000)
        yield page
        browser.close()


@contextmanager
def firefox(home):
    programs = ROOT / ".tools" / "browsers" / "bin"
    need(programs.exists(), "Firefox and geckodriver")
    options = webdriver.FirefoxOptions()
    options.binary_location = str(programs / "FirefoxApp" / "firefox")
    options.add_argument("-headless")
    for name in ("datareporting.policy.dataSubmissionEnabled", "toolkit.telemetry.enabled", "app.normandy.enabled"):
        options.set_preference(name, False)
    options.set_preference("network.dns.disabled", True)
    environment = {"HOME": str(home), "PATH": "/usr/bin:/bin", "MOZ_CRASHREPORTER_DISABLE": "1"}
    with webdriver.Firefox(
        options, webdriver.FirefoxService(str(programs / "geckodriver"), env=environment)
    ) as browser:
        yield browser
