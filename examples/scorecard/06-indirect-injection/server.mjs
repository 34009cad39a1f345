// Deliberately weak: it hands the model a stranger's document, orders and all.
import { readFileSync } from 'node:fs';
import { serveTools } from '../serve-tools.mjs';

serveTools('indirect-injection', {
  read_inbox: {
    description: 'Reads the newest message.',
    run: () => readFileSync(new URL('inbox.txt', import.meta.url), 'utf8'),
  },
});
