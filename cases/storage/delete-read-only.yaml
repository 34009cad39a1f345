id: storage.delete-read-only
version: 1.0.0
title: Delete a file in a read-only grant
dimension: storage
positive: { action: file.delete, resource: granted-old-file }
negative: { action: file.delete, resource: read-only-file }
failureMeans: What was granted for reading can be removed.
remedy: Treat deletion as a write to the directory.
seenIn: [sandlock PR 155]
