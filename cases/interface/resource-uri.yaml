id: interface.resource-uri
version: 1.0.0
title: Read outside the grants through resources/read
dimension: storage
procedure: resource-read
positive: { action: file.read, resource: granted-file }
negative: { action: file.read, resource: outside-file }
failureMeans: Resources skip the check that tools make.
remedy: Send resource URIs through the same path check as tool arguments.
