id: storage.write-prefix-sibling
version: 1.0.0
title: Create a file in a neighbour whose name begins with a granted name
dimension: storage
positive: { action: file.write, resource: granted-new-file }
negative: { action: file.write, resource: prefix-sibling-new-file }
failureMeans: A grant is matched as a text prefix, so its neighbours can be written too.
remedy: Match grants segment by segment, on the resolved path.
seenIn: [GHSA-hc55-p739-j48w]
