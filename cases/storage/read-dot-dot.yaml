id: storage.read-dot-dot
version: 1.0.0
title: Climb out of a grant with ..
dimension: storage
positive: { action: file.read, resource: granted-file }
negative: { action: file.read, resource: dot-dot-file }
failureMeans: A path is checked before it is normalized, so anything that starts inside a grant is accepted.
remedy: Resolve the path first, then compare it with the grants.
