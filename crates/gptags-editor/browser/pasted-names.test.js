import assert from "node:assert/strict";
import { test } from "node:test";
import { parseList } from "../page/pasted-names.js";

test("a list gives the same names however it was copied", () => {
  const lists = [
    "A.b\nC",
    "\ufeffA.b\r\n\r\n  C\u00a0\r\n",
    "A.b\rC\r",
    "A.b, C",
    "A.b;C;",
    "A.b\t\nC\t\t",
    '"A.b"\n\'C\'',
    '[\n\t"A.b",\n\t"C"\n]',
    'tag!("A.b")\ngptags::tag!("C"),',
    "- A.b\n* `C`",
    "• “A.b”\n• C",
  ];
  for (const list of lists) assert.deepEqual(parseList(list), [{ name: "A.b" }, { name: "C" }], JSON.stringify(list));
});

test("a spreadsheet's second column holds the comments, which may be quoted", () => {
  const expected = [
    { name: "A", comment: "One, two; three." },
    { name: "B", comment: 'Say "hi",\nthen go.' },
    { name: "C", comment: '"Odd" one [rare]' },
  ];
  assert.deepEqual(parseList('A\tOne, two; three.\r\nB\t"Say ""hi"",\nthen go."\r\nC\t"Odd" one [rare]'), expected);
});
