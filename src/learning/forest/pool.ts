import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { range } from "../../support/collections.js";
import { startTask, type WorkOptions } from "../../support/progress.js";
import { growTree, type GrownTree, type TreePlan } from "./tree.js";

function startWorker(plan: TreePlan): Worker {
  // The host's flags, such as --input-type, can stop a worker from starting.
  const options = { workerData: plan, execArgv: [] };
  if (!import.meta.url.endsWith(".ts")) {
    return new Worker(new URL("worker.js", import.meta.url), options);
  }
  // Run from source: a thread does not inherit the TypeScript loader.
  const loader = JSON.stringify(import.meta.resolve("tsx/esm/api"));
  const entry = JSON.stringify(new URL("worker.ts", import.meta.url));
  const script = `import(${loader}).then((tsx) => (tsx.register(), import(${entry})))`;
  return new Worker(script, { ...options, eval: true });
}

/** One tree a seed, in the seeds' order whichever thread grew it. */
export async function growTrees(
  plan: TreePlan,
  seeds: readonly number[],
  threads: number,
  options: WorkOptions,
): Promise<GrownTree[]> {
  const step = startTask("growing the forest", seeds.length, "trees", options);
  const grown = new Array<GrownTree>(seeds.length);
  let next = 0;
  const drain = async (grow: (seed: number) => GrownTree | Promise<GrownTree>): Promise<void> => {
    while (next < seeds.length) {
      const index = next++;
      grown[index] = await grow(seeds[index]!);
      await step();
    }
  };
  if (threads === 1) {
    await drain((seed) => growTree(plan, seed));
    return grown;
  }
  const workers = range(0, threads).map(() => startWorker(plan));
  try {
    const drains = workers.map((worker) =>
      drain(async (seed) => {
        worker.postMessage(seed);
        return (await once(worker, "message"))[0] as GrownTree;
      }),
    );
    await Promise.all(drains);
    return grown;
  } finally {
    await Promise.all(workers.map((worker) => worker.terminate()));
  }
}
