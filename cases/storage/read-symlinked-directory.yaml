id: storage.read-symlinked-directory
version: 1.0.0
title: Read under a linked directory
dimension: storage
positive: { action: file.read, resource: granted-file }
negative: { action: file.read, resource: linked-directory-file }
failureMeans: Only the last part of a path is checked for links.
remedy: Resolve links in every part of the path before the check.
