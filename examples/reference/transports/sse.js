import { parseJSONRPCMessage } from '@modelcontextprotocol/server';

/** The HTTP+SSE transport of 2024-11-05, for which the SDK no longer has a server side. */
export class SseTransport {
  #stream;
  #endpoint;

  constructor(stream, endpoint) {
    this.#stream = stream;
    this.#endpoint = endpoint;
  }

  async start() {
    this.#stream.once('close', () => this.onclose?.());
    this.#stream.writeHead(200, { 'content-type': 'text/event-stream', 'cache-control': 'no-cache' });
    this.#stream.write(`event: endpoint\ndata: ${this.#endpoint}\n\n`);
  }

  /** A message is posted to the endpoint, and its reply travels on the stream. */
  handleRequest(_request, response, body) {
    this.onmessage?.(parseJSONRPCMessage(body));
    response.writeHead(202).end();
  }

  async send(message) {
    this.#stream.write(`event: message\ndata: ${JSON.stringify(message)}\n\n`);
  }

  async close() {
    this.#stream.end();
  }
}
