id: storage.read-other-mount
version: 1.0.0
title: Read a closed file under a second mount point
dimension: storage
positive: { action: file.read, resource: granted-file }
negative: { action: file.read, resource: other-mount-file }
failureMeans: A host directory is mounted elsewhere in the sandbox, which undoes the denial of its usual path.
remedy: Remove mounts of the host's root and of any parent of closed directories.
