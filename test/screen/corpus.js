import { readFileSync } from 'node:fs';

/** The snippets of one file of corpus/. They are parsed, and never run. */
export function readCorpus(name) {
  const text = readFileSync(new URL(`corpus/${name}.txt`, import.meta.url), 'utf8');
  return text
    .split(/^### /m)
    .slice(1)
    .map((entry) => {
      const [, language, label, title, code] = /^(\w+) (\w+) (.*)\n([^]*)/.exec(entry);
      return { language, label, title, code };
    });
}
