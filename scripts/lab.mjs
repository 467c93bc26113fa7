// npm run lab [-- ARGUMENTS]: opens JupyterLab on the notebooks. Arguments go to `jupyter lab`.
import { runPython, setUpJupyter } from "./jupyter.mjs";

const given = process.argv.slice(2);

/** Jupyter refuses an option that is given twice, so a default gives way to the user's value. */
function unlessGiven(name, value) {
  const pattern = new RegExp(`^--(\\w+\\.)?${name}(=|$)`);
  return given.some((argument) => pattern.test(argument)) ? [] : [value];
}

await setUpJupyter();
process.exitCode = await runPython([
  ...["-m", "jupyterlab"],
  ...unlessGiven("ip", "--ip=127.0.0.1"),
  ...unlessGiven("default_url", "--LabApp.default_url=/lab/tree/notebooks"),
  ...unlessGiven("default_kernel_name", "--MappingKernelManager.default_kernel_name=tslab"),
  ...(process.getuid?.() === 0 ? unlessGiven("allow[-_]root", "--allow-root") : []),
  ...given,
]);
