// Saves the daemon's documents through the browser.

import { action } from "./actions.js";
import { call } from "./api.js";
import { h } from "./dom.js";
import { resolve } from "./state.js";
import { notify, withdraw } from "./notices.js";
import { nameOf } from "./words.js";

export function saveDocument({ file_name, text, warnings }) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  h("a", { href, download: file_name }).click();
  notify(`Downloaded ${file_name}.`, { warnings });
}

/** Says what became of a story or a matched edit that was sent to Resolve. */
export function reportCut(sent) {
  if (sent.file) return offerToImport(sent);
  withdraw("import"); // It says that Resolve is not connected.
  const outcome = sent.appended ? "is built in Resolve" : "is in Resolve already";
  notify(`“${sent.timeline_name}” ${outcome}.`, { warnings: sent.warnings });
}

/** For a timeline or markers that were saved as files, because Resolve is not connected. */
export function offerToImport({ file, files, notice, warnings }) {
  const button = (selector, saved, label) => {
    const downloads = action(`download ${saved}`, async () => saveDocument(await call("export_read", { file: saved })));
    return h(selector, { ...downloads, title: saved }, label);
  };
  const endingOf = (saved) => saved.slice(file.lastIndexOf("."));
  notify(`Resolve is not connected, so this was saved as a file. ${notice}`, {
    kind: "warning",
    topic: "import",
    // The top right corner already says how to connect.
    warnings: warnings.filter((warning) => warning !== resolve.value?.advice),
    buttons: [
      button("button.primary.clipped", file, `Download ${nameOf(file)}`),
      ...files.filter((saved) => saved !== file).map((saved) => button("button.quiet", saved, endingOf(saved))),
    ],
  });
}
