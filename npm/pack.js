// Packs the launcher's package, and the package that holds a binary for one platform.
//
//     node npm/pack.js BINARY FOLDER [PLATFORM]
import { execFileSync } from "node:child_process";
import { chmodSync, copyFileSync, cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

const PLATFORMS = ["darwin-arm64", "darwin-x64", "linux-arm64", "linux-x64"];

const [binary, output, platform = `${process.platform}-${process.arch}`] = process.argv.slice(2);
if (!binary || !output || !PLATFORMS.includes(platform)) {
  console.error(`usage: node npm/pack.js BINARY FOLDER [${PLATFORMS.join("|")}]`);
  process.exit(2);
}
const repository = join(import.meta.dirname, "..");
const launcher = join(import.meta.dirname, "frontend-observer");
const manifest = JSON.parse(readFileSync(join(launcher, "package.json"), "utf8"));
const version = readFileSync(join(repository, "Cargo.toml"), "utf8").match(/^version = "(.*)"$/m)?.[1];

/**
 * @param {object} packageJson
 * @param {(folder: string) => void} addFiles
 */
function pack(packageJson, addFiles) {
  const folder = mkdtempSync(join(tmpdir(), "frontend-observer-pack-"));
  try {
    addFiles(folder);
    for (const name of ["LICENSE-APACHE", "LICENSE-MIT"]) copyFileSync(join(repository, name), join(folder, name));
    writeFileSync(join(folder, "package.json"), `${JSON.stringify(packageJson, null, 2)}\n`);
    execFileSync("npm", ["pack", "--silent", "--pack-destination", resolve(output)], { cwd: folder, stdio: "inherit" });
  } finally {
    rmSync(folder, { recursive: true });
  }
}

mkdirSync(output, { recursive: true });
const optionalDependencies = Object.fromEntries(PLATFORMS.map((name) => [`@frontend-observer/${name}`, version]));
pack({ ...manifest, version, optionalDependencies }, (folder) => {
  cpSync(launcher, folder, { recursive: true });
  copyFileSync(join(repository, "README.md"), join(folder, "README.md"));
});

const [os, cpu] = platform.split("-");
const ofPlatform = {
  name: `@frontend-observer/${platform}`,
  version,
  description: `The binary of frontend-observer for ${platform}`,
  license: manifest.license,
  os: [os],
  cpu: [cpu],
  libc: os === "linux" ? ["glibc"] : undefined,
  // Yarn would keep it in a zip file, from which it cannot be run.
  preferUnplugged: true,
};
pack(ofPlatform, (folder) => {
  copyFileSync(binary, join(folder, "frontend-observer"));
  chmodSync(join(folder, "frontend-observer"), 0o755);
});
