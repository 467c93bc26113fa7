import { test } from "uvu";
import * as assert from "uvu/assert";
import { normaliseArabic } from "../../src/languages/arabic.js";

test("diacritics and backticks go, and every alef becomes the plain one", () => {
  assert.is(normaliseArabic("إِلَى أَمْسِ آخَر ٱسْم {ِبْن هٰذ`ا"), "الى امس اخر اسم ابن هٰذا");
});

test("other letters with a hamza, and other scripts, are kept", () => {
  assert.is(normaliseArabic("سؤال رئيس ماء año 3"), "سؤال رئيس ماء año 3");
});

test.run();
