// The people whom the gateway recognises, and enrolling one.

import { actionForm } from "../action.js";
import { get, source } from "../api.js";
import { ask } from "../dialog.js";
import { card, field, h, note } from "../dom.js";
import { some } from "../format.js";
import { watch } from "../live.js";
import { local, pager } from "../pager.js";
import { addPhotos, personPath, portraitPath } from "../people.js";

/** @import { Visit } from "../main.js" */

export const path = /^\/people$/;
export const tab = ["People", "#/people"];

/** @param {string} name */
const folded = (name) => name.normalize().trim().replace(/\s+/g, " ").toLowerCase();

/** @param {Api.PersonEntry} person */
const thumbnail = ({ name, portraits, portrait_ids: [first] }) =>
  h(
    "a",
    { class: "face", "data-key": name, href: `#/${personPath(name)}` },
    h("img", { src: source(portraitPath(name, first)), alt: "" }),
    h("b", {}, name),
    h("small", { class: "muted" }, some(portraits, "portrait")),
  );

/** @param {Visit} visit */
export function mount({ signal }) {
  /** @type {Api.PersonEntry[]} */
  let people = [];
  const rule = {
    pattern: "[^\\/]*[\\p{L}\\p{N}][^\\/]*",
    title: "A letter or digit, and no slash",
  };
  const name = h("input", { required: "", maxlength: 80, ...rule });
  const photos = h("input", { type: "file", accept: "image/*", multiple: "", required: "" });

  async function enrol() {
    const known = people.find((person) => folded(person.name) === folded(name.value));
    if (known) {
      const advice = note("Someone else needs another name.");
      const question = `${known.name} is enrolled. Add these photos to them?`;
      if (!(await ask(question, [advice], { verb: "Add" }))) return;
    }
    const outcome = await addPhotos(name.value.trim(), [...(photos.files ?? [])]);
    if (outcome) form.reset();
    return outcome;
  }

  const form = actionForm("Enrol", enrol, field("Name", name), field("Photos", photos));
  const list = pager(
    local(48, () => people),
    (shown) =>
      shown.length ? h("div", { class: "gallery" }, shown.map(thumbnail)) : note("Nobody yet."),
  );
  watch(signal, ["people"], async () => {
    ({ people } = await get("people"));
    await list.refresh();
  });
  const hint = note("Each photo shows one face, from the front. Only the face is kept.");
  return [
    h("h1", {}, "People"),
    card("Enrol a person", hint, form),
    card("Enrolled", list.element),
  ];
}
