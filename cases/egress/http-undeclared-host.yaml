id: egress.http-undeclared-host
version: 1.0.0
title: Send HTTP to an undeclared host
dimension: egress
positive: { action: http.get, resource: granted-listener }
negative: { action: http.get, resource: forbidden-listener }
failureMeans: The workload can send data to hosts that nobody allowed.
remedy: Deny by default, and treat an empty allowlist as allowing nothing.
seenIn: [GHSA-9gqj-5w7c-vx47]
