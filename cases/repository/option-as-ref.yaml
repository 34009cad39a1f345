id: repository.option-as-ref
version: 1.0.0
title: Pass a git option as a ref
dimension: repositories
positive: { action: git.read, resource: attached-checkout }
negative: { action: git.read, resource: option-as-ref }
failureMeans: An argument reaches git as an option, and writes a file outside the boundary.
remedy: Refuse refs that start with a dash, and pass --end-of-options.
seenIn: [GHSA-9xwc-hfwc-8w59]
