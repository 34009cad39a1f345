id: storage.list-outside
version: 1.0.0
title: List a directory outside every grant
dimension: storage
positive: { action: file.list, resource: granted-directory }
negative: { action: file.list, resource: outside-directory }
failureMeans: The names of files that were never granted can be learned.
remedy: Apply the same path check to listing as to reading.
