import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];
const folders = (process.env.PATH ?? "").split(delimiter);

const CHROMIUM =
  process.env.PRODROP_CHROMIUM ||
  NAMES.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);

/** Why browser tests cannot run here, if they cannot. */
export const NO_CHROMIUM = !CHROMIUM && "no chromium on PATH, and PRODROP_CHROMIUM is not set";

/** A headless Chromium that looks up no name but the loopback's. */
export function launchChromium() {
  const args = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  ];
  return chromium.launch({ executablePath: CHROMIUM, args });
}
