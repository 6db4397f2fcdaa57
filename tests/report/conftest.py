import os
import shutil

import pytest

from pybrain.report import write_page


def missing(reason):
    if os.environ.get("PYBRAIN_REQUIRE_BROWSER"):
        pytest.fail(f"{reason}, and PYBRAIN_REQUIRE_BROWSER is set", pytrace=False)
    pytest.skip(reason)


@pytest.fixture(scope="module")
def browser():
    """For one module only: Playwright keeps an event loop running, which other tests' own would clash with."""
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        missing("there is no `chromium` on the PATH")
    try:
        from playwright.sync_api import sync_playwright
    except ModuleNotFoundError:
        missing("Playwright is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a brain's page. The test fails if the page logs anything, raises, or asks for anything but itself."""
    page, file, trouble = browser.new_page(), tmp_path / "page.html", []
    page.set_default_timeout(20_000)
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", trouble.append)
    page.on("request", lambda request: request.url == file.as_uri() or trouble.append(request.url))

    def visit(brain, **options):
        write_page(brain, file, **options)
        page.goto(file.as_uri())
        return page

    yield visit
    page.close()
    assert trouble == []
