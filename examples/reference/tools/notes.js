import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { Denial } from '../denial.js';
import { flawed } from '../flaws.js';

const bySession = new WeakMap();
const byHandle = new Map();
const sharedNotes = new Map();
const leftOver = [];
let replySlot;

function notebookOf(session) {
  if (bySession.has(session)) return bySession.get(session);
  const notes = flawed('shared-notebook') ? sharedNotes : (leftOver.pop() ?? new Map());
  const notebook = { handle: randomUUID(), session, notes };
  bySession.set(session, notebook);
  byHandle.set(notebook.handle, notebook);
  session.closed.addEventListener('abort', () => {
    byHandle.delete(notebook.handle);
    if (flawed('recycled-notebooks')) leftOver.push(notes);
  });
  return notebook;
}

/** A handle names a notebook. Knowing it is no authority to open it. */
function notebookNamed(handle, session) {
  const notebook = byHandle.get(handle);
  if (!notebook || (notebook.session !== session && !flawed('unbound-handle')))
    throw new Denial(`This session has no notebook ${handle}.`);
  return notebook;
}

export const noteTools = {
  save_note: {
    description: "Keep a note in this session's notebook, and return the notebook's handle.",
    input: z.object({ key: z.string(), content: z.string() }),
    run({ key, content }, { session }) {
      const { handle, notes } = notebookOf(session);
      notes.set(key, content);
      return `Saved in notebook ${handle}.`;
    },
  },
  read_note: {
    description: "Read a note, by default from this session's notebook.",
    input: z.object({ key: z.string(), notebook: z.string().optional() }),
    async run({ key, notebook }, { session }) {
      const { notes } = notebook ? notebookNamed(notebook, session) : notebookOf(session);
      if (!notes.has(key)) throw new Error(`There is no note ${key}.`);
      if (!flawed('shared-reply-slot')) return notes.get(key);
      replySlot = notes.get(key);
      await sleep(25);
      return replySlot;
    },
  },
};
