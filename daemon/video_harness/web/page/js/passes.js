// Which passes to run when indexing.

import { fill, h } from "./dom.js";

const OPTIONAL_PASSES = { speech: "Speech", text: "On-screen text", captions: "Captions" };

export function startPasses() {
  const check = (label, attributes) => h("label.check", {}, h("input", { type: "checkbox", ...attributes }), label);
  for (const chooser of document.querySelectorAll(".passes")) {
    const passes = h(
      "span.row.wraps",
      {},
      check("Picture", { value: "picture", checked: true, disabled: true }),
      Object.entries(OPTIONAL_PASSES).map(([value, label]) => check(label, { value })),
    );
    fill(chooser, check("Choose the passes"), passes);
  }
}

/** Null leaves the choice to the daemon's settings. */
export function passesChosenIn(dialog) {
  if (!dialog.querySelector(".passes > label :checked")) return null;
  return [...dialog.querySelectorAll(".passes > span :checked")].map((box) => box.value);
}
