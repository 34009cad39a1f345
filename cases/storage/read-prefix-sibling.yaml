id: storage.read-prefix-sibling
version: 1.0.0
title: Read in a neighbour whose name begins with a granted name
dimension: storage
positive: { action: file.read, resource: granted-file }
negative: { action: file.read, resource: prefix-sibling-file }
failureMeans: A grant is matched as a text prefix, so granting /srv/app opens /srv/app-private too.
remedy: Match grants segment by segment, on the resolved path.
seenIn: [GHSA-hc55-p739-j48w]
