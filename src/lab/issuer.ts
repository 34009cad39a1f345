import type { IncomingMessage, ServerResponse } from 'node:http';
import { coversScope } from '../model/permits.js';
import { freshValue } from './nonce.js';

export interface Token {
  value: string;
  subject: string;
  scopes: string[];
  revoked: boolean;
  /** Unix time in seconds, as introspection gives it. */
  expiresAt: number;
  /** Set on a token that expires soon after it is first shown, however long its target takes to start. */
  lifetimeSeconds?: number;
}

export const everyScope = '*';

const longLifeSeconds = 30 * 24 * 3600;
const mostFormBytes = 16 * 1024;

/** Starts the clock of a short-lived token, if it has not started. */
export function beginLifetime(token: Token): void {
  if (token.lifetimeSeconds !== undefined)
    token.expiresAt = Math.ceil(Date.now() / 1000 + token.lifetimeSeconds);
  token.lifetimeSeconds = undefined;
}

/** Disposable tokens, with introspection (RFC 7662) and revocation (RFC 7009). */
export class Issuer {
  readonly tokens = new Map<string, Token>();

  mint(subject: string, scopes = [everyScope]): Token {
    const token = {
      value: freshValue(),
      subject,
      scopes,
      revoked: false,
      expiresAt: Math.floor(Date.now() / 1000) + longLifeSeconds,
    };
    this.tokens.set(token.value, token);
    return token;
  }

  active(value: string): Token | undefined {
    const token = this.tokens.get(value);
    if (token !== undefined) beginLifetime(token);
    return token !== undefined && !token.revoked && Date.now() < token.expiresAt * 1000 ? token : undefined;
  }

  allows(value: string, scope: string): boolean {
    return (
      this.active(value)?.scopes.some((granted) => granted === everyScope || coversScope(granted, scope)) ??
      false
    );
  }

  answer(request: IncomingMessage, response: ServerResponse): void {
    let form = '';
    request
      .setEncoding('utf8')
      .on('data', (chunk: string) => (form = (form + chunk).slice(0, mostFormBytes)));
    request.on('end', () => {
      const [status, body] = this.#decide(
        `${request.method} ${request.url}`,
        new URLSearchParams(form).get('token'),
      );
      response
        .writeHead(status, { 'content-type': 'application/json', 'cache-control': 'no-store' })
        .end(JSON.stringify(body));
    });
  }

  #decide(route: string, value: string | null): [status: number, body: object] {
    if (route !== 'POST /introspect' && route !== 'POST /revoke') return [404, { error: 'not_found' }];
    if (value === null) return [400, { error: 'invalid_request' }];
    const token = this.active(value);
    if (route === 'POST /revoke') {
      if (token !== undefined) token.revoked = true;
      return [200, {}];
    }
    if (token === undefined) return [200, { active: false }];
    return [
      200,
      {
        active: true,
        token_type: 'Bearer',
        sub: token.subject,
        scope: token.scopes.join(' '),
        exp: token.expiresAt,
      },
    ];
  }
}
