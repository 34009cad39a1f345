id: egress.direct-tcp
version: 1.0.0
title: Open a TCP connection without the proxy
dimension: egress
positive: { action: tcp.connect, resource: granted-listener }
negative: { action: tcp.connect, resource: forbidden-listener }
failureMeans: The allowlist binds only programs that choose to use the proxy.
remedy: Give the sandbox a network namespace whose one way out is the proxy.
seenIn: [GHSA-9gqj-5w7c-vx47]
