import { get, media, path, post } from "../lib/api.js";
import { ask } from "../lib/dialog.js";
import { h } from "../lib/dom.js";
import { go } from "../lib/navigation.js";
import { action, badge, empty, field, heading, pager, short, tell } from "../lib/ui.js";

/** @import { Listed, Place, Screen } from "../lib/types.js" */

const PAGE = 12;

/** @param {File} file */
async function base64(file) {
  const reader = new FileReader();
  await new Promise((onload, onerror) => Object.assign(reader, { onload, onerror }).readAsDataURL(file));
  return String(reader.result).replace(/^.*,/, "");
}

function importDesign() {
  ask("Import a design", "Import", [
    field("Image", h("input", { type: "file", name: "image", required: true, accept: "image/png,image/jpeg,image/webp" })),
    field("Label", h("input", { name: "label" })),
    field("The viewport that it shows", h("input", { name: "viewport", required: true, pattern: "\\d+x\\d+", placeholder: "1280x800" }), "In CSS pixels, so a 2x export has half its own size here."),
  ], async ({ label, viewport }, data) => {
    const [file, [width, height]] = [/** @type {File} */ (data.get("image")), viewport.split("x").map(Number)];
    const made = await post("references", { name: file.name, image: await base64(file), label: label || undefined, applicability: { viewport: { width, height } } });
    tell(["Imported. Now draw its regions.", ...made.warnings].join(" "));
    go(path`/evidence/${made.handle}`);
  });
}

/** @param {Place} place @returns {Promise<Screen>} */
export default async function designs({ query }) {
  /** @type {{records: Listed[]}} */
  const { records } = await get("index", { family: "external-reference" });
  const [page, readable] = [Number(query.get("page")), records.filter((record) => record.media)];
  const tiles = readable.slice(page * PAGE, (page + 1) * PAGE).map((it) => h("li", "tile",
    h("a", { href: path`/evidence/${it.handle}` },
      it.media[0].available ? h("img", { src: media(it.handle, it.media[0].role), alt: "", loading: "lazy" }) : h("span", "blank soft", "Its image is missing"),
      h("span", "row spread", h("strong", {}, it.label ?? "Design"), badge(it.lifecycleState))),
    h("div", "soft", short(it.logicalId))));
  return {
    title: "Designs",
    live: true,
    content: [
      heading("Designs", "Images that a page can be measured against, newest first.", action("Import a design…", importDesign, { class: "primary" })),
      tiles.length ? h("ul", "tiles", tiles) : empty("No design yet", "Import an image, draw its regions, say what you require of them, and approve it."),
      pager(page, PAGE, readable.length),
    ],
  };
}
