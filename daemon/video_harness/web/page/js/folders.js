// Chooses a folder through the daemon, since a browser never tells a page where a folder is.

import { call, latestOnly } from "./api.js";
import { byId, fill, h, onSubmit } from "./dom.js";
import { passesChosenIn } from "./passes.js";
import { count, nameOf } from "./words.js";

const dialog = byId("folder-dialog");
const browse = latestOnly((path) => call("browse", { path }));
let folder = null;

/** Gives `{path, watch, passes}`, or null if the editor cancels. */
export async function chooseFolder(action, { toIndex = false } = {}) {
  byId("folder-choose").textContent = action;
  byId("watch-choice").hidden = byId("folder-passes").hidden = !toIndex;
  dialog.returnValue = "";
  await visit(folder?.path ?? "~");
  dialog.showModal();
  byId("folder-path").select();
  await new Promise((closed) => dialog.addEventListener("close", closed, { once: true }));
  if (!dialog.returnValue) return null;
  return { path: dialog.returnValue, watch: byId("watch").checked, passes: passesChosenIn(dialog) };
}

export function startFolders() {
  onSubmit(byId("folder-form"), () => visit(byId("folder-path").value));
  byId("folder-up").addEventListener("click", () => visit(folder.parent));
  byId("folder-choose").addEventListener("click", async () => {
    if (await visit(byId("folder-path").value)) dialog.close(folder.path);
  });
}

/** Says whether it could be read. */
async function visit(path) {
  try {
    folder = await browse(path);
  } catch (error) {
    fill(byId("folder-note"), h("span.error", {}, error.message));
    return false;
  }
  const link = (selector, to) => h(selector, { title: to, onclick: () => visit(to) }, nameOf(to));
  const wasInList = document.activeElement.closest("#folders, #places");
  byId("folder-path").value = folder.path;
  byId("folder-up").disabled = !folder.parent;
  fill(
    byId("places"),
    folder.places.map((place) => link("button", place)),
  );
  fill(
    byId("folders"),
    folder.folders.map((inner) => h("li", {}, link("button.quiet.clipped", inner))),
  );
  const note = `${count(folder.media_files, "media file")} here${folder.folders.length ? ". Folders inside are included." : "."}`;
  fill(byId("folder-note"), h("span.dim", {}, note));
  if (wasInList) (byId("folders").querySelector("button") ?? byId("folder-choose")).focus();
  return true;
}
