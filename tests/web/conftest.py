import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.conftest import skip_outside_ci
from tests.web import postmortem

_PATIENCE_MS = 60_000

expect.set_options(timeout=_PATIENCE_MS)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if report.failed and call.when == "call" and "page" in item.funcargs:
        report.sections.append(("The page", postmortem.describe(item.funcargs["page"])))
    return report


@pytest.fixture(scope="session")
def browser():
    """The system's Chromium: unlike Playwright's own build, it plays H.264."""
    chromium = shutil.which("chromium")
    if chromium is None:
        skip_outside_ci("needs chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    """Fails the test if a script throws, or breaks the content security policy."""
    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        context.set_default_timeout(_PATIENCE_MS)
        context.add_init_script(postmortem.RECORD_PRESSES)
        page, problems = context.new_page(), []
        page.on("pageerror", problems.append)
        page.on("console", lambda line: "Content Security Policy" in line.text and problems.append(line.text))
        yield page
        assert problems == []
