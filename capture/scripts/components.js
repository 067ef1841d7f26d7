// Which components drew an element, as far as a framework's development build tells. It runs among the page's own
// scripts, once the capture is complete.
/* exported componentsOf */

/**
 * @typedef {object} Origin
 * @property {string} address a file, or the address of a script
 * @property {number} [line] from 1
 * @property {number} [column] from 1, and only in a script as it was served
 * @property {string} [name] the component's
 */

/**
 * The places that wrote an element's markup, from the innermost component outwards.
 * @param {any} node an element or a pseudo-element
 * @returns {Origin[]}
 */
function componentsOf(node) {
  const MOST = 12;
  for (let element = node.element ?? node; element; element = element.parentElement) {
    const origins = [...reactOrigins(element), ...vueOrigins(element), ...svelteOrigins(element)];
    if (origins.length > 0) return origins.slice(0, MOST);
  }
  return [];
}

/**
 * React 18 keeps the file of each tag. React 19 keeps the stack at which the tag was made.
 * @param {any} element
 */
function reactOrigins(element) {
  const key = Object.keys(element).find((name) => name.startsWith("__reactFiber$"));
  /** @type {Origin[]} */
  const origins = [];
  for (let fiber = key && element[key]; fiber; fiber = fiber._debugOwner) {
    const type = fiber._debugOwner?.type;
    const name = type?.displayName || type?.name || type?.render?.name || type?.type?.name || undefined;
    const frames = String(fiber._debugStack?.stack ?? "").split("\n").slice(2, 3);
    const [, address, line, column] = frames.join().match(/(https?:\/\/\S+):(\d+):(\d+)\)?$/) ?? [];
    if (fiber._debugSource) origins.push({ address: fiber._debugSource.fileName, line: fiber._debugSource.lineNumber, name });
    else if (address) origins.push({ address, line: Number(line), column: Number(column), name });
  }
  return origins;
}

/** @param {any} element */
function vueOrigins(element) {
  /** @type {Origin[]} */
  const origins = [];
  for (let instance = element.__vueParentComponent; instance; instance = instance.parent) {
    const { __file: address, name, __name: inferred } = instance.type;
    if (address) origins.push({ address, name: name ?? inferred ?? componentName(address) });
  }
  return origins;
}

/** @param {any} element */
function svelteOrigins(element) {
  const { loc, parent } = element.__svelte_meta ?? {};
  if (!loc) return [];
  // Svelte 4 gives an offset too, and counts lines from 0.
  /** @type {Origin[]} */
  const origins = [{ address: loc.file, line: loc.line + ("char" in loc ? 1 : 0), name: componentName(loc.file) }];
  for (let outer = parent; outer; outer = outer.parent) {
    if (outer.type === "component") origins.push({ address: outer.file, line: outer.line, name: componentName(outer.file) });
  }
  return origins;
}

/** @param {string} file */
function componentName(file) {
  return file.replace(/^.*\/|\.\w+$/g, "");
}
