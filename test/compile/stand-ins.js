// Runs in a test's own network namespace: web servers on the given ports, and a resolver that knows no name.
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { createServer } from 'node:http';

const queries = [];
const resolver = createSocket('udp4').on('message', (query, { port, address }) => {
  queries.push(query.toString('latin1'));
  // The query again, with the flags of a reply that says "no such name".
  query.writeUInt16BE(0x8183, 2);
  resolver.send(query, port, address);
});
const servers = process.argv
  .slice(2)
  .map((port) =>
    createServer((request, response) =>
      response.end(request.url === '/queries' ? queries.join() : 'reached'),
    ).listen(Number(port)),
  );
await Promise.all([resolver.bind(53, '127.0.0.1'), ...servers].map((socket) => once(socket, 'listening')));
console.log('ready');
