// An enrolled person's addresses, and the actions that must ask first.

import { explain, Failure, get, send, source } from "./api.js";
import { ask } from "./dialog.js";
import { h, note } from "./dom.js";
import { count, moment, some } from "./format.js";
import { pathOf } from "./gallery.js";
import { announce } from "./live.js";

/** @param {string} name */
export const personPath = (name) => `people/${encodeURIComponent(name)}`;

/** @param {string} name @param {string} id */
export const portraitPath = (name, id) => `${personPath(name)}/portraits/${id}`;

/** Whether it was taken. @param {string} name @param {File} photo */
async function addPhoto(name, photo) {
  const upload = (confirm = false) =>
    send("POST", `${personPath(name)}/photos`, { query: { confirm }, body: photo });
  try {
    await upload();
  } catch (error) {
    if (!(error instanceof Failure && error.status === 409)) throw error;
    const doubt = note(explain(error));
    if (!(await ask(`Enrol ${photo.name} as ${name}?`, [doubt], { verb: "Enrol" }))) return false;
    await upload(true);
  }
  return true;
}

/** A photo that is refused keeps no other out. @param {string} name @param {File[]} photos */
export async function addPhotos(name, photos) {
  let taken = 0;
  const faults = [];
  for (const photo of photos) {
    try {
      taken += Number(await addPhoto(name, photo));
    } catch (error) {
      faults.push(`${photo.name}: ${explain(error).replace(/^The photo: /, "")}`);
    }
  }
  announce("people");
  const tally = `Took ${taken} of ${some(photos.length, "photo")} for ${name}.`;
  if (faults.length) throw new Failure([tally, ...faults].join("\n"));
  return taken ? tally : undefined;
}

/** Shows what would go, and gives the outcome unless the operator declines. @param {string} name */
export async function deletePerson(name) {
  /** @type {Api.Deletion} */
  const { portraits, frames, shared, pending, faces } = await get(`${personPath(name)}/deletion`);
  const boxes = faces.map(() => h("input", { type: "checkbox", checked: "" }));
  const choices = faces.map((face, at) =>
    h(
      "label",
      { class: "face" },
      h("img", { src: source(pathOf(face)), alt: "", loading: "lazy" }),
      h("small", {}, boxes[at], ` ${face.device}, ${moment(face.received)}`),
    ),
  );
  const details = [
    note(
      `This deletes ${some(portraits, "portrait")} and ${some(frames, "stored frame")} for good.`,
      shared > 0 && ` Another face is also in ${count(shared)} of them.`,
      pending > 0 && ` More may be among ${some(pending, "frame")} not looked at yet.`,
    ),
    faces.length > 0 && [
      note("The least alike come first. Untick anyone else, and that frame stays."),
      h("div", { class: "gallery small" }, choices),
    ],
  ];
  if (!(await ask(`Delete ${name}?`, details, { verb: "Delete" }))) return;
  const keep = faces.filter((_, at) => !boxes[at].checked).map((f) => `${f.device}/${f.path}`);
  /** @type {Api.Erased} */
  const erased = await send("DELETE", personPath(name), { query: { keep } });
  announce("people");
  const skipped = erased.damaged ? ` Skipped ${some(erased.damaged, "damaged frame")}.` : "";
  return `Deleted ${name} and ${some(erased.frames, "frame")}.${skipped}`;
}
