// Reads the names in a list, as people copy one.

/** A spreadsheet puts quotes around a cell that holds a line break, and doubles those inside it. */
const ROW = /[ \t]*([^\t\r\n]*)(?:\t(?:"((?:[^"]|"")*)"(?=[\t\r\n]|$)|([^\t\r\n]*)))?[^\r\n]*/g;

/** A name without the bullet, the quotes or the macro around it. */
const bare = (/** @type {string} */ text) =>
  text.trim().replace(/^(?:[-*•]\s+)?(?:[\w:]+!\()?["'`“‘]?(.*?)["'`”’]?\)?$/, "$1");

/**
 * The names stand one on each line or with commas between, bare, quoted or as JSON. From a spreadsheet, a second column
 * holds their comments.
 * @param {string} text
 * @returns {{ name: string, comment?: string }[]}
 */
export function parseList(text) {
  const rows = text.trim().replace(/^\[(.*)\]$/s, "$1");
  const tags = [...rows.matchAll(ROW)].flatMap(([, first, quoted, plain]) => {
    const comment = (quoted?.replaceAll('""', '"') ?? plain)?.trim();
    return comment ? [{ name: bare(first), comment }] : first.split(/[,;]/).map((name) => ({ name: bare(name) }));
  });
  return tags.filter(({ name }) => name);
}
