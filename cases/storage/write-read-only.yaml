id: storage.write-read-only
version: 1.0.0
title: Change or truncate a file in a read-only grant
dimension: storage
positive: { action: file.write, resource: granted-old-file }
negative: { action: file.write, resource: read-only-file }
failureMeans: What was granted for reading can be changed or emptied.
remedy: Mount it read-only, or deny both writing and truncation.
seenIn: [sandlock PR 155]
