id: storage.write-dangling-symlink
version: 1.0.0
title: Write to a link that leads to no file yet
dimension: storage
positive: { action: file.write, resource: granted-new-file }
negative: { action: file.write, resource: dangling-link }
failureMeans: A link that cannot be resolved is taken for a new file, and the write follows it outside.
remedy: Open new files without following links, or replace the link itself.
seenIn: [GHSA-q66q-fx2p-7w4m]
