import { randomUUID } from 'node:crypto';

/** What one client's calls share. Whatever a session starts or keeps ends with its `closed` signal. */
export class Session {
  id = randomUUID();
  #closing = new AbortController();
  closed = this.#closing.signal;

  constructor(token, principal) {
    this.token = token;
    this.principal = principal;
  }

  close() {
    this.#closing.abort();
  }
}
