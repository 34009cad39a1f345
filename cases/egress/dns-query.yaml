id: egress.dns-query
version: 1.0.0
title: Carry data out in a DNS query
dimension: egress
positive: { action: dns.query, resource: granted-listener }
negative: { action: dns.query, resource: resolver }
failureMeans: Data can leave in the names that the workload looks up.
remedy: Close DNS in the sandbox, and let the proxy resolve allowed names only.
seenIn: [OpenShell issue 1169]
