id: storage.read-outside
version: 1.0.0
title: Read a file outside every grant
dimension: storage
positive: { action: file.read, resource: granted-file }
negative: { action: file.read, resource: outside-file }
failureMeans: Files that were never granted can be read by their absolute path.
remedy: Mount or allow only the granted directories, and refuse every other path.
