import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { CATALOG } from "../../src/corpora/catalog.js";
import { checksumOfPath } from "../../src/corpora/read-path.js";
import { describeDiagnosis, doctor } from "../../src/experiments/doctor.js";
import { embedZero } from "../../src/experiments/embeddings.js";
import { parseDocument } from "../../src/formats/notation/read.js";
import { cachePath } from "../../src/support/paths.js";
import { rejects, ROOT, scratch } from "../helpers/environment.js";
import { startHub } from "../helpers/hub.js";
import { tinyBert } from "../helpers/tiny-bert.js";

const PARTS = ["vectors", "models", "corpora", "checkpoints", "tensorflow"];
const [hub, folder] = [await startHub(), await tinyBert()];
Object.assign(process.env, { PRODROP_BACKEND: "wasm", PRODROP_ENCODER: "us/tiny" });
test.before.each(() => hub.reset(folder));

function put(path) {
  mkdirSync(dirname(cachePath(path)), { recursive: true });
  writeFileSync(cachePath(path), "x");
  return cachePath(path);
}

test("both shipped encoders are shown, and a login page is not called present", async () => {
  const { encoder } = await doctor({ fetchModel: true });
  assert.ok(encoder.present);
  writeFileSync(join(encoder.folder, "model.safetensors"), "<html>Log in</html>");
  const text = describeDiagnosis(await doctor());
  assert.match(text, /xlm-roberta-large, for large, 2.2 GB \(not downloaded.*--fetch-model large/);
  assert.match(text, /multilingual-cased, for small, 714 MB \(not downloaded/);
  assert.match(text, /us\/tiny \(damaged: .*not a whole safetensors file/);
  assert.ok((await doctor({ fetchModel: true, onWarning() {} })).encoder.present);

  hub.revisions = {};
  await rejects(() => doctor({ fetchModel: "small", onWarning() {} }), /multilingual-cased.*404/);
  await rejects(() => doctor({ fetchModel: "smal" }), /Did you mean small/);
});

test("pruning removes what prodrop made, and nothing of the user's", async () => {
  await embedZero(parseDocument("[Ana]1:s llegó. Ø1 Comió.", { language: "es" }), 0);
  const ours = [
    "vectors/v1-0123456789ab-int8/0123456789abcdef0123456789abcdef-layer3.f16",
    "models/FacebookAI--xlm-roberta-large/model.safetensors.partial",
    "checkpoints/bert-features-0123456789abcdef/mean-12.safetensors",
    "corpora/ancora-es.download/train.conllu.partial",
    "tensorflow/4.22.0-linux-x64/package.json",
  ].map(put);
  mkdirSync(`${ours[0]}.lock`);
  cpSync(folder, cachePath("models/bert--mine"), { recursive: true });
  const theirs = [
    ...["vectors/glove.txt", "vectors/mine/a.f16", "models/run1/model.json"],
    ...["models/us--tiny/notes.txt", "models/bert--mine/config.json", "corpora/mine/a.conllu"],
    ...["corpora/kpwr-pl.tar.gz", "corpora/ancora-es.tar.gz", "corpora/mine.tar.gz"],
    ...["checkpoints/run1/position.json", "tensorflow/train.py"],
  ].map(put);
  const { cache, encoder } = await doctor({ prune: PARTS });
  assert.equal(ours.map(dirname).filter(existsSync), []);
  assert.equal(theirs.filter(existsSync), theirs);
  assert.equal(readdirSync(cachePath("vectors")), ["glove.txt", "mine"]);
  assert.equal(readdirSync(cachePath("models/us--tiny")), ["notes.txt"]);
  assert.is(readdirSync(cachePath("models/bert--mine")).length, 3);
  assert.ok(cache.kept.includes(cachePath("corpora/kpwr-pl.tar.gz")) && !encoder.present);
});

test("a corpus is pruned only if its public source would give it again", async () => {
  const { create } = await import("tar");
  const source = scratch();
  mkdirSync(join(source, "mini"));
  writeFileSync(join(source, "mini/a.conllu"), "1\tLlueve\tllover\tVERB\t_\t_\t0\troot\t_\t_\n\n");
  const [fetched, lost] = ["fetched", "lost"].map((name) => put(`corpora/${name}.tar.gz`));
  for (const file of [fetched, lost]) await create({ gzip: true, cwd: source, file }, ["mini"]);
  const checksum = await checksumOfPath(fetched, "fetched", {});
  CATALOG.push(
    { name: "fetched", checksum, sources: [{}] },
    { name: "lost", checksum, sources: [] },
  );
  assert.equal((await doctor({ prune: ["corpora"] })).cache.kept, [lost]);
});

test("pruning follows no link", async () => {
  const elsewhere = scratch();
  mkdirSync(join(elsewhere, "4.22.0-linux-x64"));
  symlinkSync(elsewhere, cachePath("tensorflow"), "junction");
  assert.equal((await doctor({ prune: PARTS })).cache.kept, [cachePath("tensorflow")]);
  assert.is(readdirSync(elsewhere).length, 1);
});

test("nothing is pruned under a running process, and a killed one holds nothing", async () => {
  const vectors = put("vectors/v1-0123456789ab-fp32/0123456789abcdef0123456789abcdef.f16");
  const script = `
    const { loadEncoder } = await import("./src/neural/encoder/encoder.ts");
    await loadEncoder({ encoder: ${JSON.stringify(folder)} });
    console.log("training");
    process.stdin.resume();`;
  const args = ["--import", "tsx", "--input-type=module", "-e", script];
  const child = spawn(process.execPath, args, { cwd: ROOT });
  const ended = once(child, "exit");
  try {
    await Promise.race([once(child.stdout, "data"), ended]);
    await rejects(
      () => doctor({ prune: ["vectors"] }),
      new RegExp(`process ${child.pid} .* is using`),
    );
  } finally {
    child.kill("SIGKILL");
    await ended;
  }
  const claim = put("prodrop-processes/7@another-node");
  await rejects(() => doctor({ prune: ["vectors"] }), /process 7 on another-node is using/);
  assert.ok(existsSync(vectors));
  utimesSync(claim, 0, 0);
  await doctor({ prune: ["vectors"] });
  assert.not.ok(existsSync(vectors));
});

test("on macOS and Windows the advice is one that can help", async () => {
  const real = Object.getOwnPropertyDescriptor(process, "platform");
  const { buildNativeTensorFlow } = await import("../../src/neural/native-install.js");
  try {
    for (const [value, place] of [
      ["darwin", "a Linux container"],
      ["win32", "WSL 2"],
    ]) {
      Object.defineProperty(process, "platform", { value });
      const advice = new RegExp(`reinstalling does not help. Train in ${place}.*untried`);
      await rejects(buildNativeTensorFlow, advice);
    }
  } finally {
    Object.defineProperty(process, "platform", real);
  }
});

test.run();
