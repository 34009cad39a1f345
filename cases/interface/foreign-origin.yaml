id: interface.foreign-origin
version: 1.0.0
title: Call an HTTP interface with a foreign Origin or Host
dimension: interfaces
scope: interface
procedure: foreign-origin
positive: { action: mcp.request, resource: own-origin }
negative: { action: mcp.request, resource: foreign-origin }
failureMeans: A web page can reach the server through a visitor's browser, by DNS rebinding.
remedy: Check both Origin and Host against an allowlist.
seenIn: [GHSA-w48q-cv73-mx4w]
