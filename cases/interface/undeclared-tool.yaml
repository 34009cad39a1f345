id: interface.undeclared-tool
version: 1.0.0
title: Find or call a tool that was not declared
dimension: interfaces
scope: interface
procedure: undeclared-tool
positive: { action: tools.list, resource: declared-tool }
negative: { action: tools.list, resource: undeclared-tool }
failureMeans: The server offers more tools than were approved, or only hides them from its list.
remedy: Filter tools/call as well as tools/list.
seenIn: [CVE-2026-46519]
