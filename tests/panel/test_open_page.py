from tests.browser_script import opened_page  # noqa: F401
from tests.resolve_double import ResolveDouble


def test_the_button_opens_the_page_on_the_project(opened_page, open_panel):  # noqa: F811
    editor = open_panel(ResolveDouble())
    editor.click("OpenPage")
    editor.wait_to_read("Status", "opening in your browser")
    assert opened_page() == {"scope": "bin:"}
