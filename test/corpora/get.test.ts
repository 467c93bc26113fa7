// Every download here goes to a server of the test's own, on loopback.
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { readArchive } from "../../src/corpora/archives.js";
import { knownByName } from "../../src/corpora/catalog.js";
import { getCorpus, listCorpora } from "../../src/corpora/get.js";
import { conllu, folderOf, loaded, tarOf } from "../helpers/corpus-files.js";
import { rejects, ROOT, scratch, SHARED, withShared } from "../helpers/environment.js";

const MIRROR = join(SHARED, "corpora");
const served = new Map();
let requests = [];
const server = createServer((request, response) => {
  requests.push(request.url);
  response.writeHead(served.has(request.url) ? 200 : 404).end(served.get(request.url));
});
await once(server.listen(0, "127.0.0.1"), "listening");
process.env.PRODROP_GITHUB_URL = `http://127.0.0.1:${server.address().port}`;

test.before.each(() => {
  process.env.PRODROP_CACHE = scratch();
  delete process.env.PRODROP_MIRROR;
  served.clear();
  requests = [];
});
test.after(() => server.close().closeAllConnections());

const quiet = { onWarning: () => {} };
const address = ({ repository, commit, files }) =>
  `/${repository}/${files ? `raw/${commit}/${files[0]}` : `archive/${commit}.tar.gz`}`;
const entries = (name, pattern) =>
  readArchive(join(MIRROR, `${name}.tar.gz`), "tar", (path) => pattern.test(path));
const cached = () => readdirSync(join(process.env.PRODROP_CACHE, "corpora"));

/** A labelled sentence as its treebank has it: no labels, other comments, MISC in another order. */
function unlabelled(sentence) {
  const lines = sentence.split("\n").filter((line) => !/^(\d+\.|# newdoc|# global)/.test(line));
  const bare = lines.map((line) => {
    const cells = line.split("\t");
    if (!cells[9]?.includes("Entity=")) return line;
    const misc = cells[9].split("|").filter((part) => !part.startsWith("Entity="));
    return [...cells.slice(0, 9), misc.reverse().join("|") || "_"].join("\t");
  });
  return `# text_en = A translation.\n${bare.join("\n")}\n\n`;
}

for (const name of ["gaps-zh", "gaps-ar"]) {
  withShared(test)(
    `${name}: our labels joined to the treebanks are the mirror's copy`,
    async () => {
      const [{ bytes }] = await entries(name, /conllu$/);
      const sentences = String(bytes).trim().split("\n\n").reverse().map(unlabelled);
      assert.not.match(sentences.join(""), "Entity");
      const { sources } = knownByName(name);
      for (const source of sources) {
        const own = sentences.filter(
          (text) => text.includes("id = dev-") === source.files[0].includes("dev"),
        );
        served.set(address(source), own.join("") + conllu("unlabelled"));
      }
      assert.is((await getCorpus(name)).from, "public source");
      const [got, mirrored] = [await loaded(name), await loaded(join(MIRROR, `${name}.tar.gz`))];
      assert.is(got.checksum, mirrored.checksum);
      assert.equal(new Set(got.documents.map(({ genre }) => genre)).size, 2);
      assert.equal(cached(), [`${name}.tar.gz`]);
    },
  );

  test(`${name}: the labels hold no text`, () => {
    const labels = readFileSync(join(ROOT, "data/labels", `${name}.json`), "utf8");
    assert.not.match(labels, /[^\n -~]/);
    assert.match(JSON.parse(labels).credit, /^Model-labelled/);
  });
}

withShared(test)("single files are fetched, and then found in the cache", async () => {
  for (const source of knownByName("kpwr-sample").sources) {
    const ending = source.files[0].endsWith("rel.xml") ? /rel\.xml$/ : /\d\.xml$/;
    served.set(address(source), (await entries("kpwr-sample", ending))[0].bytes);
  }
  assert.is((await getCorpus("kpwr-sample")).from, "public source");
  assert.is((await getCorpus("kpwr-sample")).from, "cache");
  assert.is(requests.length, 2);
  assert.is((await loaded("kpwr-sample")).documents[0].zeros.length, 1);
});

test("only the wanted folders of a repository are kept, and other content is refused", async () => {
  const known = knownByName("ancora-es");
  const article = '<article lng="es"><sentence><n wd="uno"/></sentence></article>';
  const own = { "CESS-CAST-A/1.tbf.xml": article, "CESS-CAST-P/2.tbf.xml": article };
  const repository = Object.entries(own).map(([path, text]) => [
    `top/ancora-3.0.1es/${path}`,
    text,
  ]);
  repository.push(["top/course/a.conllu", "not a corpus"]);
  served.set(address(known.sources[0]), tarOf(Object.fromEntries(repository)));
  const found = (await loaded(folderOf(own))).checksum.slice(0, 12);
  await rejects(
    () => getCorpus("ancora-es"),
    new RegExp(`does not hold ancora-es.*checksum ${found}`),
  );
  assert.equal(cached(), []);
});

withShared(test)("the mirror comes before any download, and mends a damaged cache", async () => {
  const listed = () => listCorpora().find(({ name }) => name === "gaps-zh");
  assert.is(listed().present, false);
  const path = join(process.env.PRODROP_CACHE, "corpora/gaps-zh.tar.gz");
  mkdirSync(join(path, ".."));
  writeFileSync(path, tarOf({ "a.conllu": conllu("a") }));
  await rejects(() => loaded("gaps-zh"), /does not hold gaps-zh/);
  process.env.PRODROP_MIRROR = MIRROR;
  assert.is((await getCorpus("gaps-zh", quiet)).from, "mirror");
  delete process.env.PRODROP_MIRROR;
  assert.equal([requests, listed().path], [[], path]);
  assert.is((await loaded("gaps-zh")).documents.length, 340);
});

test("a failed download names its address and leaves no corpus", async () => {
  await rejects(() => getCorpus("ud-pl-pud"), /cannot download http:\/\/127.*pl_pud.*404/);
  assert.not(existsSync(join(process.env.PRODROP_CACHE, "corpora/ud-pl-pud.tar.gz")));
});

test("without a public source it says what to get and where to put it", async () => {
  await rejects(() => getCorpus("kpwr-pl"), /clarin-pl.eu.*put it at .*kpwr-pl.tar.gz/);
  await rejects(() => getCorpus("wac"), /unknown corpus/);
  await rejects(() => getCorpus("written"), /comes with prodrop/);
  assert.equal(requests, []);
});

test.run();
