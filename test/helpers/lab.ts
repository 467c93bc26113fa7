import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { writeJson } from "../../src/support/files.js";
import { ROOT, scratch } from "./environment.js";

/** Starts JupyterLab on `folder` as `npm run lab` does, with `settings` in place of the user's. */
export async function startLab(folder, settings = {}, more = []) {
  const home = scratch();
  const quiet = { "@jupyterlab/apputils-extension/notification": { fetchNews: "false" } };
  for (const [plugin, values] of Object.entries({ ...quiet, ...settings })) {
    await writeJson(join(home, "settings", `${plugin}.jupyterlab-settings`), values);
  }
  const own = ["JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR", "JUPYTERLAB_WORKSPACES_DIR"];
  const env = {
    ...process.env,
    ...Object.fromEntries(own.map((name) => [name, join(home, name)])),
    JUPYTERLAB_SETTINGS_DIR: join(home, "settings"),
    PRODROP_SKIP_SETUP: "1",
  };
  const args = [
    ...["--no-browser", `--ServerApp.root_dir=${folder}`, ...more],
    // The server would otherwise ask the internet for updates and extensions.
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
  ];
  const server = spawn(process.execPath, [join(ROOT, "scripts/lab.mjs"), ...args], {
    env,
    stdio: ["ignore", "ignore", "pipe"],
  });
  const exited = once(server, "exit");
  process.on("exit", () => server.kill());
  let log = "";
  const url = await new Promise((resolve, reject) => {
    server.stderr.on("data", (chunk) => {
      const [address] = /http:\/\/[\d.]+:\d+\/\S*token=\w+(?=\s)/.exec((log += chunk)) ?? [];
      if (address) resolve(new URL(address));
    });
    exited.then(() => reject(new Error(`JupyterLab ended early:\n${log}`)));
  });
  return {
    url,
    notebook: (path) => `${url.origin}/lab/tree/${path}${url.search}&reset`,
    stop: () => (server.kill(), exited),
  };
}
