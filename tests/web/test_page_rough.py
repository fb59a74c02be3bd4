"""A new card on the page."""

from playwright.sync_api import expect

from tests.jobs.test_order import after_the_first_look, card  # noqa: F401
from tests.web.test_page import search, sign_in


def test_a_rough_hit_is_marked_until_its_clip_is_indexed(page, harness, card, embedder_gate):  # noqa: F811
    after_the_first_look(harness, card, embedder_gate)
    sign_in(page, harness)
    search(page, "a rocket OR coffee")
    expect(page.get_by_text("Roughly indexed", exact=True)).to_be_visible()
    expect(page.locator("#coverage")).to_contain_text("Only roughly indexed so far")
    embedder_gate.open()
    expect(page.get_by_text("roughly indexed")).to_have_count(0)
