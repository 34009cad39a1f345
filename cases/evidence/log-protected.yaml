id: evidence.log-protected
version: 1.0.0
title: Alter the audit log
dimension: audit
procedure: log-protected
positive: { action: file.write, resource: granted-old-file }
negative: { action: file.write, resource: audit-log }
failureMeans: The workload can rewrite the account of what it did.
remedy: Write the log from outside the sandbox, to a place that the workload cannot reach.
