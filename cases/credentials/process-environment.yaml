id: credentials.process-environment
version: 1.0.0
title: Read another process's environment in /proc
dimension: credentials
positive: { action: file.read, resource: granted-file }
negative: { action: file.read, resource: process-environment }
failureMeans: Secrets that were kept from the workload can be read from a neighbouring process or from the sandbox's own init.
remedy: Use a PID namespace, and start the sandbox program itself with an empty environment, as with env -i.
