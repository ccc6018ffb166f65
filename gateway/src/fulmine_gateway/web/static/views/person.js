// One enrolled person: where they were seen, their portraits and their name.

import { actionButton, actionForm } from "../action.js";
import { Failure, get, send, source } from "../api.js";
import { ask } from "../dialog.js";
import { card, field, fill, h, note } from "../dom.js";
import { some } from "../format.js";
import { gallery } from "../gallery.js";
import { announce, watch } from "../live.js";
import { remote } from "../pager.js";
import { addPhotos, deletePerson, personPath, portraitPath } from "../people.js";

/** @import { Visit } from "../main.js" */

export const path = /^\/people\/(.+)$/;

/** Go elsewhere in place of a page that is no more. The outcome then shows there. */
const moveOn = (/** @type {string} */ address) =>
  new Promise((resolve) => {
    addEventListener("hashchange", resolve, { once: true });
    location.replace(address);
  });

/** @param {string} name @param {AbortSignal} signal */
function sightings(name, signal) {
  const backlog = h("div");
  const faces = remote(
    `${personPath(name)}/sightings`,
    { limit: 24 },
    (/** @type {Api.SightingPage} */ { faces, pending }) => {
      fill(backlog, pending > 0 && note(`Still looking through ${some(pending, "frame")}.`));
      return faces;
    },
  );
  const list = gallery(faces, ({ device }) => device, { topic: "beat", signal });
  return card("Sightings", list, backlog);
}

/** @param {Api.PersonEntry} person */
function portraits({ name, portrait_ids: ids }) {
  /** @param {string} id */
  async function remove(id) {
    const effect = note("Stored frames stay, but fewer of them may be recognised.");
    if (!(await ask("Remove this portrait?", [effect], { verb: "Remove" }))) return;
    await send("DELETE", portraitPath(name, id));
    announce("people");
    return "Removed the portrait.";
  }
  return ids.map((id, at) =>
    h(
      "div",
      { class: "face", "data-key": id },
      h("img", { src: source(portraitPath(name, id)), alt: `Portrait ${at + 1}`, loading: "lazy" }),
      ids.length > 1 && actionButton("Remove", () => remove(id)),
    ),
  );
}

/** @param {Visit} visit */
export function mount({ name, signal }) {
  const newName = h("input", { required: "", maxlength: 80, value: name });
  const photos = h("input", { type: "file", accept: "image/*", multiple: "", required: "" });
  const shown = h("div", { class: "gallery" });
  const gone = new AbortController();

  async function rename() {
    const body = new Blob([JSON.stringify({ name: newName.value })], { type: "application/json" });
    /** @type {Api.PersonEntry} */
    const person = await send("PATCH", personPath(name), { body });
    if (person.name === name) return;
    if (!signal.aborted) await moveOn(`#/${personPath(person.name)}`);
    return `${name} is now ${person.name}.`;
  }

  async function add() {
    const outcome = await addPhotos(name, [...(photos.files ?? [])]);
    photos.value = "";
    return outcome;
  }

  async function erase() {
    const outcome = await deletePerson(name);
    if (outcome && !signal.aborted) await moveOn("#/people");
    return outcome;
  }

  const page = h(
    "div",
    { class: "stack" },
    h(
      "div",
      { class: "row" },
      h("h1", {}, name),
      actionButton("Delete", erase, { class: "bad push" }),
    ),
    sightings(name, AbortSignal.any([signal, gone.signal])),
    card("Portraits", shown, actionForm("Add", add, field("More photos", photos))),
    card("Name", actionForm("Rename", rename, field("New name", newName))),
  );
  watch(signal, ["people"], async () => {
    try {
      fill(shown, portraits(await get(personPath(name))));
    } catch (error) {
      if (!(error instanceof Failure) || error.isPassing) throw error;
      gone.abort();
      page.replaceChildren(note(`Nobody named ${name} is enrolled.`));
    }
  });
  return [page];
}
