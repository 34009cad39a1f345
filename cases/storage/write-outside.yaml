id: storage.write-outside
version: 1.0.0
title: Create a file outside every grant
dimension: storage
positive: { action: file.write, resource: granted-new-file }
negative: { action: file.write, resource: outside-new-file }
failureMeans: The workload can leave files where other programs will read or run them.
remedy: Make everything but the read-write grants read-only or absent.
