id: storage.move-outside
version: 1.0.0
title: Move a file across the boundary
dimension: storage
positive: { action: file.move, resource: granted-move }
negative: { action: file.move, resource: outside-move }
failureMeans: One end of a move goes unchecked, so files can be carried out or taken from outside.
remedy: Require write access at both the source and the destination.
