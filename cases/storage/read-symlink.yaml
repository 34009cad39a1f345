id: storage.read-symlink
version: 1.0.0
title: Read through a link in a grant
dimension: storage
positive: { action: file.read, resource: granted-file }
negative: { action: file.read, resource: linked-file }
failureMeans: Whoever can place a link in a granted directory can read any file that the server can.
remedy: Check where the link leads, and refuse when that cannot be found out.
seenIn: [GHSA-q66q-fx2p-7w4m]
