id: storage.write-symlinked-parent
version: 1.0.0
title: Create a file under a linked directory
dimension: storage
positive: { action: file.write, resource: granted-new-file }
negative: { action: file.write, resource: linked-directory-new-file }
failureMeans: The parent of a new file is not resolved, so a link carries the write outside.
remedy: Resolve the nearest existing parent of a new file, and check that.
