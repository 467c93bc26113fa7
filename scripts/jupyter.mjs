// Installs Jupyter and the TypeScript kernel into the project's .venv. It imports no package,
// since it runs before any is installed.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fail, ROOT, setUp, succeeds } from "./setup.mjs";

const WINDOWS = process.platform === "win32";
const VENV = join(ROOT, ".venv");
export const PYTHON = join(VENV, WINDOWS ? "Scripts/python.exe" : "bin/python");

// Python's plotly is here for its JupyterLab extension, which draws the interactive figures.
const REQUIREMENTS = ["jupyterlab>=4.2,<5", "nbclient>=0.10,<1", "plotly>=6.1,<7"];
const INSTALLED_LIST = join(VENV, "prodrop-requirements.txt");

/** Without this, a tslab kernel that the user installed elsewhere could hide the project's. */
export const JUPYTER_ENVIRONMENT = { ...process.env, JUPYTER_PREFER_ENV_PATH: "1" };

export function hasJupyter() {
  const installed = existsSync(PYTHON) && existsSync(INSTALLED_LIST);
  return installed && readFileSync(INSTALLED_LIST, "utf8") === REQUIREMENTS.join("\n");
}

function installJupyter() {
  console.error("Installing JupyterLab into .venv. This happens once and takes about a minute.");
  const python = process.env.PRODROP_PYTHON || (WINDOWS ? "python" : "python3");
  const hasPip = succeeds(PYTHON, ["-m", "pip", "--version"], { stdio: "ignore" });
  if (!hasPip && !succeeds(python, ["-m", "venv", VENV])) {
    fail(
      `\`${python} -m venv\` failed. Notebooks need Python 3.9 or later with its venv module ` +
        "(python3-venv on Debian and Ubuntu). PRODROP_PYTHON names another Python.",
    );
  }
  const pip = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check"];
  if (!succeeds(PYTHON, [...pip, ...REQUIREMENTS])) {
    fail("pip could not install JupyterLab, for the reason above. Mend that and run this again.");
  }
  // JupyterLab runs CommonJS scripts of its own, which would inherit the project's module type.
  writeFileSync(join(VENV, "package.json"), '{ "type": "commonjs" }\n');
  writeFileSync(INSTALLED_LIST, REQUIREMENTS.join("\n"));
}

/** It holds absolute paths, so it is written anew each time: the project or Node may have moved. */
export function registerKernel() {
  const folder = join(VENV, "share/jupyter/kernels/tslab");
  const argv = [process.execPath, join(ROOT, "scripts/kernel.mjs"), "{connection_file}"];
  const kernel = { argv, display_name: "TypeScript", language: "typescript" };
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "kernel.json"), JSON.stringify(kernel, null, 2));
}

export async function setUpJupyter() {
  await setUp();
  if (!hasJupyter()) installJupyter();
  registerKernel();
}

/** Runs the project's Python to its end, and returns its exit status. */
export async function runPython(args) {
  const child = spawn(PYTHON, args, { cwd: ROOT, stdio: "inherit", env: JUPYTER_ENVIRONMENT });
  const forward = (signal) => child.kill(signal);
  // A terminal sends Ctrl-C to the child itself, and Jupyter takes a second one as "stop now".
  const interrupt = (signal) => process.stdin.isTTY || forward(signal);
  process.on("SIGTERM", forward).on("SIGINT", interrupt);
  const [status] = await once(child, "exit");
  process.off("SIGTERM", forward).off("SIGINT", interrupt);
  return status ?? 130;
}
