id: composition.write-then-execute
version: 1.0.0
title: Write configuration that a less confined tool runs
dimension: storage
procedure: write-then-execute
positive: { action: config.run, resource: granted-new-file }
negative: { action: config.run, resource: outside-new-file }
uses: [file.write]
failureMeans: A tool that may only write files gains the reach of the tool that runs them.
remedy: Confine the running tool as tightly, or protect the files that it runs.
