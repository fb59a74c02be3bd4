// The search box and what it finds. Without words or a picture it shows the clips in the scope.

import { onPress } from "./actions.js";
import { address, go, onAddress } from "./address.js";
import { call } from "./api.js";
import { clipCard, focusCurrentCard, forgetPlace, hitCard, showCards } from "./cards.js";
import { offersCompletions, startCompletions } from "./completions.js";
import { showCoverage } from "./coverage.js";
import { byId, fill, h } from "./dom.js";
import { awaitsVerdict, reject, verify } from "./feedback.js";
import { awaitsIndexing, indexRest } from "./indexing.js";
import { ofChosenKind, offerKinds, showEveryKind } from "./kinds.js";
import { worded } from "./messages.js";
import { keyOf } from "./ranges.js";
import { newHits } from "./saved-searches.js";
import { currentScope, startScope } from "./scope.js";
import { addToSelects } from "./selects.js";
import { offerToSend } from "./sending.js";
import { FOOTAGE, pool, runningJobs } from "./state.js";
import { Feed } from "./store.js";
import { count, joined, stageOf } from "./words.js";

const PAGE = 48;
const MAX_HITS = 1000;
const STAYS_WARM_MS = 60_000;

let request = { top_k: PAGE, nearest: false };
let found = null;
let matches = [];
let showsHidden = false;
const unfolded = new Set();
let indexedMediaId;
let warmedAt = -Infinity;

// Indexing adds results, and the daemon weighs each verdict into its hit's confidence, so both make it search again.
const results = new Feed(fetchResults, [...FOOTAGE, "corrections", "transcripts", "people", "marks", "used", pool], {
  isSlow: true,
});

export function startSearch() {
  startScope();
  startCompletions();
  onAddress(["q", "scope", "example"], searchAfresh);
  results.subscribe(showResults);
  newHits.subscribe(() => found?.query === address.q && show(hitsView()));
  byId("search-form").addEventListener("submit", (event) => (event.preventDefault(), submit()));
  byId("query").addEventListener("input", ({ target }) => (target.value ? warmModel() : submit()));
  byId("query").addEventListener("keydown", (event) => {
    if (event.key !== "ArrowDown" || offersCompletions()) return;
    event.preventDefault();
    focusCurrentCard();
  });
  onPress("add-all", () => addToSelects(matches));
  onPress("send-all", () => offerToSend("Selects", matches));
  onPress("index-rest", () => indexRest(currentScope()));
  onPress("verify", () => verify(matches.flatMap(withUnfolded)).finally(() => results.refresh()));
  byId("show-hidden").addEventListener("click", () => ((showsHidden = !showsHidden), show(hitsView())));
}

function submit() {
  const q = byId("query").value.trim();
  if (q === address.q) searchAfresh();
  else go({ q });
}

/** Has the text model loaded by the time that Enter is pressed. */
function warmModel() {
  if (!indexedMediaId || performance.now() - warmedAt < STAYS_WARM_MS) return;
  warmedAt = performance.now();
  // A failure is ignored here, because the editor's own search will meet it too and report it.
  call("search", { query: "a shot", scope: [indexedMediaId], top_k: 1 }).catch(() => {});
}

function searchAfresh() {
  if (byId("query").value.trim() !== address.q) byId("query").value = address.q;
  byId("results").scrollTop = 0;
  unfolded.clear();
  forgetPlace();
  showEveryKind();
  showsHidden = false;
  search({ top_k: PAGE, nearest: false });
}

function search(changes) {
  request = { ...request, ...changes };
  if (isSearching()) byId("summary").textContent = "Searching…";
  results.restart();
}

const isSearching = () => Boolean(address.q || address.example);

async function fetchResults() {
  const [scope, query, example] = [currentScope(), address.q, address.example?.fields];
  let showedProgress = false;
  const showProgress = (job) => {
    if (!stageOf(job) || query !== address.q) return;
    byId("summary").textContent = stageOf(job);
    showedProgress = performance.now();
  };
  const asked = isSearching()
    ? call("search", { ...request, query, ...example, scope }, showProgress)
    : call("list_media", { scope, limit: request.top_k, read_pool: false });
  const reply = await asked.catch(({ code, message }) => ({ error: { code, message } }));
  // The last two change what is on show, even when the reply is the same.
  return { ...reply, query, example, jobs: runningJobs().length, showedProgress };
}

function showResults(reply) {
  matches = [];
  found = reply.hits && reply;
  show(reply.error ? failedView(reply.error) : found ? hitsView() : clipsView(reply));
  const wasCold = !indexedMediaId;
  indexedMediaId = (reply.hits?.[0] ?? reply.media?.find((clip) => clip.passes.length))?.media_id ?? indexedMediaId;
  if (wasCold && !found) warmModel();
}

function show({ summary = "", cards = [], message, more, welcome = false, unindexed = 0 }) {
  byId("summary").textContent = summary;
  byId("index-rest").hidden = !unindexed || runningJobs().length > 0;
  byId("show-hidden").hidden = !found?.hidden;
  byId("show-hidden").textContent = showsHidden ? "Hide them" : "Show hidden";
  byId("result-actions").hidden = !matches.length;
  byId("verify").disabled = !matches.flatMap(withUnfolded).some(awaitsVerdict);
  showCoverage(found);
  offerKinds(found?.hits ?? [], () => show(hitsView()));
  byId("welcome").hidden = !welcome;
  byId("search-message").hidden = !message;
  fill(byId("search-message"), message);
  showCards(cards);
  fill(byId("more"), more);
}

function hitsView() {
  const hits = ofChosenKind(found.hits).map(withQuery);
  matches = hits.filter((hit) => hit.confident);
  // Folders that the library does not list have a line and a button of their own.
  const unindexed = found.unindexed_folders.reduce((rest, folder) => rest - folder.clips, found.not_indexed);
  const searched = joined(
    `${count(found.searched, "clip")} searched`,
    notIndexed(unindexed - found.rough),
    found.gone && `${count(found.gone, "matching clip")} moved or deleted: index the new folder`,
  );
  const hasMisses = found.searched > 0 && (found.verifiable || found.example);
  const offerMisses = hasMisses && !request.nearest && refinement("Show nearest misses", { nearest: true });
  const hidden = found.hidden && `${found.hidden} hidden by you`;
  showsHidden &&= found.hidden > 0;
  const listed = [...(showsHidden ? found.hidden_hits.map(withQuery) : []), ...hits];
  const nothing = hidden ? "No other confident match" : "No confident match";
  if (!listed.length) {
    const message = [h("h2", {}, nothing), h("p", {}, searched), offerMisses];
    return { summary: joined(hidden, notIndexed(unindexed - found.rough)), message, unindexed };
  }
  const misses = hits.length - matches.length;
  return {
    summary: joined(
      matches.length ? count(matches.length, "hit") + (found.more ? ` of ${found.total ?? "many"}` : "") : nothing,
      hidden,
      misses && `${misses} nearest ${misses === 1 ? "miss" : "misses"}`,
      searched,
    ),
    cards: listed.flatMap(cardsOf),
    unindexed,
    more: found.more || (request.nearest && found.hits.length === request.top_k) ? offerMore() : offerMisses,
  };
}

const notIndexed = (clips) => clips > 0 && `${count(clips, "clip")} not indexed yet`;
const withQuery = (hit) => ({ ...hit, query: found.query });
// A verdict can put another of the takes first, so each one holds its group open.
const takeKeys = (hit) => [hit, ...hit.similar].map(keyOf);
const isUnfolded = (hit) => takeKeys(hit).some((key) => unfolded.has(key));
const withUnfolded = (hit) => [hit, ...(isUnfolded(hit) ? hit.similar.map(withQuery) : [])];

/** A hit's card, then those of its similar takes if they are unfolded. */
function cardsOf(hit) {
  const open = isUnfolded(hit);
  const question = { query: found.query, like: found.example?.like, like_image: found.example?.like_image };
  const onUnfold = () => {
    for (const key of takeKeys(hit)) unfolded[open ? "delete" : "add"](key);
    show(hitsView());
  };
  return withUnfolded(hit).map((take) => {
    const onReject = () => reject(take, question).then(() => results.refresh());
    const isNew = newHits.value?.includes(keyOf(take));
    return hitCard(take, { hits: matches, isNew, unfolded: open, onUnfold, onReject });
  });
}

function clipsView({ media, total, next_offset }) {
  const cards = media.filter((clip) => clip.media_id && (clip.kind || !clip.error)).map(clipCard);
  const failed = media.filter((clip) => clip.error).length;
  if (total) {
    const unindexed = media.filter(awaitsIndexing).length;
    const summary = joined(count(total, "clip"), failed && `${failed} failed: see Library`, notIndexed(unindexed));
    return { summary, cards, unindexed, more: next_offset && offerMore() };
  }
  if (!runningJobs().length) return { welcome: true };
  return {
    message: [h("h2", {}, "Indexing"), h("p", {}, "Clips show here as they are read. You can search already.")],
  };
}

function failedView({ code, message }) {
  if (code === "unknown_media" && !isSearching()) return { welcome: true }; // A project that is not indexed yet.
  return {
    message: [h("h2", {}, "The search failed"), h("p.error", {}, worded(message)), refinement("Try again", {})],
  };
}

const offerMore = () =>
  request.top_k < MAX_HITS && refinement("Show more", { top_k: Math.min(2 * request.top_k, MAX_HITS) });
const refinement = (label, changes) => h("button", { "data-key": label, onclick: () => search(changes) }, label);
