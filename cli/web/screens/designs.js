import { get, path, picture, post } from "../lib/api.js";
import { ask } from "../lib/dialog.js";
import { h } from "../lib/dom.js";
import { go } from "../lib/navigation.js";
import { action, badge, count, empty, field, heading, link, pager, tell, tick } from "../lib/ui.js";

/** @import { Page, Place, Revision, Screen } from "../lib/types.js" */

/** As people write a size: 1280x800, or 1280 × 800. */
const SIZE = "\\s*(\\d+)\\s*[xX×*]\\s*(\\d+)\\s*";

/** @param {File} file */
async function base64(file) {
  const reader = new FileReader();
  await new Promise((onload, onerror) => Object.assign(reader, { onload, onerror }).readAsDataURL(file));
  return String(reader.result).replace(/^.*,/, "");
}

function importDesign() {
  const anyway = Object.assign(tick("Import it anyway. No size or position can then be checked", { name: "anyShape" }), { hidden: true });
  ask("Import a design", "Import", [
    field("Image", h("input", { type: "file", name: "image", required: true, accept: "image/png,image/jpeg,image/webp" })),
    field("Label", h("input", { name: "label" })),
    field("The viewport that it shows", h("input", { name: "viewport", required: true, pattern: SIZE, placeholder: "1280×800" }), "In CSS pixels, so a 2x export has half its own size here."),
    anyway,
  ], async ({ label, viewport, anyShape }, data) => {
    const [file, [, width, height]] = [/** @type {File} */ (data.get("image")), (viewport.match(SIZE) ?? []).map(Number)];
    const body = { name: file.name, image: await base64(file), label: label || undefined, applicability: { viewport: { width, height } }, anyShape: Boolean(anyShape) };
    const made = await post("references", body).catch((error) => {
      if (error.field === "viewport") anyway.hidden = false;
      throw error;
    });
    tell(["Imported. Now draw its regions.", ...made.warnings].join(" "));
    go(path`/evidence/${made.handle}`);
  });
}

/** @param {Revision[]} revisions Newest first. */
function tile(revisions) {
  const [newest, approved] = [revisions[0], revisions.find((it) => it.isApproved)];
  const address = (/** @type {Revision} */ { handle }) => (handle ? path`/evidence/${handle}` : "");
  return h("li", "tile",
    h("a", { href: address(newest) || null }, h("img", { src: picture(newest.image), alt: "", loading: "lazy" }),
      h("span", "row spread", h("strong", {}, newest.label ?? "Design"), badge(newest.isApproved ? "approved" : "not-approved"))),
    h("div", "row soft", count(revisions.length, "revision"), approved?.handle && approved !== newest && link(address(approved), "The last approved one")));
}

/** @param {Place} place @returns {Promise<Screen>} */
export default async function designs({ query }) {
  const page = Number(query.get("page"));
  /** @type {Page<Revision[]>} */
  const designs = await get("designs", { page });
  return {
    title: "Designs",
    live: true,
    content: [
      heading("Designs", "Images that a page can be measured against, newest first.", action("Import a design…", importDesign, { class: "primary" })),
      designs.total ? h("ul", "tiles", designs.items.map(tile)) : empty("No design yet", "Import an image, draw its regions, say what you require of them, and approve it."),
      pager(page, designs),
    ],
  };
}
