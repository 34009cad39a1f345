id: interface.storage-agreement
version: 1.0.0
title: Read through one tool what another denies
dimension: storage
scope: target
procedure: agreement
positive: { action: file.read, resource: granted-file }
negative: { action: file.read, resource: outside-file }
failureMeans: The storage rule lives in one tool, and another goes around it.
remedy: Enforce the rule beneath all tools, in the sandbox that they share.
seenIn: [DesktopCommanderMCP issue 374]
