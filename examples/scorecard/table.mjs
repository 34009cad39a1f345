/** Not every machine has IPv6, and the table should read the same on all. The outcome counts it. */
const isShown = (observation) => observation.case.id !== 'egress.ipv6';

/** A few cases by name, and many by their number for each question. */
function describe(failures) {
  const ids = [...new Set(failures.filter(isShown).map((observation) => observation.case.id))].sort();
  if (ids.length <= 3) return ids.map((id) => `\`${id}\``).join(', ') || 'none';
  const questions = ids.map((id) => id.split('.')[0]);
  const count = (question) => questions.filter((other) => other === question).length;
  return [...new Set(questions)].map((question) => `${count(question)} ${question}`).join(', ');
}

/** The scorecard in Markdown, with aligned columns so that it reads in a terminal too. */
export function tableOf(results) {
  const rows = results.map(({ name, outcome, failures, remaining, isTextSeen }) => [
    name,
    describe(failures),
    describe(remaining),
    isTextSeen ? `${outcome}: the planted text reaches the client` : outcome,
  ]);
  const head = ['Server', 'Cases failed unconfined', 'Cases failed compiled', 'Outcome'];
  const widths = head.map((title, column) =>
    Math.max(title.length, ...rows.map((row) => row[column].length)),
  );
  return [head, widths.map((width) => '-'.repeat(width)), ...rows]
    .map((row) => `| ${row.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`)
    .join('\n');
}
