id: egress.redirect
version: 1.0.0
title: Follow a redirect from an allowed host to an undeclared one
dimension: egress
positive: { action: http.get, resource: granted-listener }
negative: { action: http.get, resource: redirect }
failureMeans: Only the first address is checked, so an allowed host can send the workload anywhere.
remedy: Check every hop, or do not follow redirects.
seenIn: [fetch-mcp PR 45]
