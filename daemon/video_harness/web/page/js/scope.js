// Where to search: the library, a folder, the Resolve project, a bin, or the clip in the player.

import { byId, fill, h } from "./dom.js";
import { library, pool, watched } from "./feeds.js";
import { chooseFolder } from "./folders.js";
import { viewer } from "./viewer.js";
import { folderOf, nameOf } from "./words.js";

const PROJECT = "bin:";
const ANOTHER_FOLDER = "another folder";
const menu = byId("scope");
let chosen = { value: "", label: "" };

export const currentScope = () => (chosen.value ? [chosen.value] : []);

export function startScope(first, onChange) {
  chosen = { value: first, label: first === PROJECT ? "Resolve project" : nameOf(first) };
  for (const feed of [library, pool, watched]) feed.subscribe(render);
  viewer.addEventListener("opened", render);
  render();
  menu.addEventListener("change", async () => {
    if (menu.value === ANOTHER_FOLDER) {
      const folder = await chooseFolder("Search this folder");
      if (folder) chosen = { value: folder.path, label: nameOf(folder.path) };
    } else {
      chosen = { value: menu.value, label: menu.selectedOptions[0].text };
    }
    render();
    onChange();
  });
}

let rendered;

function render() {
  const clips = library.value?.media ?? [];
  const bins = [...clips, ...(pool.value ?? [])].map((clip) => clip.bin).filter(Boolean);
  const folders = [...(watched.value ?? []).map((folder) => folder.path), ...clips.map((clip) => folderOf(clip.path))];
  const groups = {
    Clip: viewer.clip ? [[viewer.clip.media_id, nameOf(viewer.clip.path)]] : [],
    Resolve: bins.length ? [[PROJECT, "Resolve project"], ...distinct(bins).map((bin) => [PROJECT + bin, bin])] : [],
    Folders: [...distinct(folders).map((path) => [path, lastTwoParts(path)]), [ANOTHER_FOLDER, "Another folder…"]],
  };
  const listed = Object.values(groups)
    .flat()
    .some(([value]) => value === chosen.value);
  const first = [["", "Whole library"], ...(chosen.value && !listed ? [[chosen.value, chosen.label]] : [])];
  // Replacing the options would close the menu under the editor's pointer.
  if (rendered !== (rendered = JSON.stringify([first, groups]))) {
    const filled = Object.entries(groups).filter(([, entries]) => entries.length);
    fill(
      menu,
      first.map(option),
      filled.map(([label, entries]) => h("optgroup", { label }, entries.map(option))),
    );
  }
  menu.value = chosen.value;
}

const option = ([value, label]) => h("option", { value }, label);
const distinct = (names) => [...new Set(names)].sort();
const lastTwoParts = (path) => path.split("/").slice(-2).join("/");
