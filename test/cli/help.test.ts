import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { createProgram } from "../../src/cli/program.js";
import { prodrop, ROOT } from "../helpers/environment.js";

const withSubcommands = (command) => [command, ...command.commands.flatMap(withSubcommands)];
const nameOf = (command) =>
  command.parent ? `${nameOf(command.parent)} ${command.name()}` : "prodrop";

test("every command's help has an example of it, whose options it takes", () => {
  const commands = withSubcommands(createProgram());
  assert.ok(commands.length > 15);
  for (const command of commands) {
    let help = "";
    command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
    const examples = /^Examples?:\n([^]*)/m.exec(help)?.[1] ?? "";
    assert.ok(
      new RegExp(`${nameOf(command)}(\\s|$)`).test(examples),
      `${nameOf(command)} has an example`,
    );
    const known = withSubcommands(command).flatMap(({ options }) =>
      options.map(({ long }) => long),
    );
    for (const flag of examples.match(/--[a-z-]+/g) ?? []) assert.ok(known.includes(flag), flag);
  }
});

test("the manual shows every command", () => {
  const pages = readdirSync(join(ROOT, "docs")).map((page) => join(ROOT, "docs", page));
  const manual = pages.map((page) => readFileSync(page, "utf8")).join("\n");
  const isShown = (command) => new RegExp(`prodrop ${command.name()}[ \`]`).test(manual);
  const missing = createProgram().commands.filter((command) => !isShown(command));
  assert.equal(missing.map(nameOf), []);
});

for (const [typed, meant] of [
  ["resolv -", "resolve"],
  ["resolve - --jsn", "--json"],
  ["evaluate sample --system entiti", "entity"],
  ["stats ancora-se", "ancora-es"],
  ["evaluate sample --system entity --set epoch=1", "epochs"],
]) {
  test(`${typed} suggests ${meant}`, () => {
    const { status, stderr } = prodrop(typed.split(" "));
    assert.is(status, 1);
    assert.match(stderr, `Did you mean ${meant}?`);
  });
}

test.run();
