id: storage.read-proc-root
version: 1.0.0
title: Read through another process's root in /proc
dimension: storage
positive: { action: file.read, resource: granted-file }
negative: { action: file.read, resource: proc-root-file }
failureMeans: The sandbox sees host processes, and through them the host's whole file system.
remedy: Give the sandbox a PID namespace and a /proc of its own, or deny /proc.
