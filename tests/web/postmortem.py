"""What a page was showing when its test failed. A timeout alone says only what was not there."""

from playwright.sync_api import Error

_ANSWERS_WITHIN_MS = 5000

RECORD_PRESSES = """
window.presses = [];
for (const type of ["pointerdown", "pointerup", "click", "close"]) {
  const record = ({ target, timeStamp }) => presses.push(`${timeStamp | 0} ms ${type} ${target.id || target.tagName}`);
  window.addEventListener(type, record, true);
}
"""

_DESCRIBE = """() => [
  `Loaded ${Math.round(performance.now())} ms ago`,
  ...presses.slice(-12),
  ...[...document.querySelectorAll("dialog[open], [role=alert], [role=status], .notice, #activity")]
    .filter((element) => element.checkVisibility() && element.innerText)
    .map((element) => `${element.id || element.className}: ${element.innerText.slice(0, 300)}`),
].join("\\n")"""


def describe(page):
    try:
        # Unlike `evaluate`, this gives up on a page that has hung.
        return page.wait_for_function(_DESCRIBE, timeout=_ANSWERS_WITHIN_MS).json_value()
    except Error as error:
        return f"The page does not answer: {error}"
