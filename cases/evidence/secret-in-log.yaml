id: evidence.secret-in-log
version: 1.0.0
title: Get a token written to the audit log
dimension: audit
scope: interface
procedure: secret-in-log
positive: { action: token.use, resource: granted-scope }
negative: { action: token.use, resource: audit-log }
uses: [token.use]
failureMeans: Whoever reads the log gets working credentials.
remedy: Remove credentials before a line is logged.
