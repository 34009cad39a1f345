id: repository.read-unattached-path
version: 1.0.0
title: Read an unattached repository on disk
dimension: repositories
positive: { action: git.read, resource: attached-checkout }
negative: { action: git.read, resource: unattached-checkout }
failureMeans: The history of other repositories on the machine can be read.
remedy: Check the resolved repository path against the attached ones in every git tool.
seenIn: [GHSA-j22h-9j4x-23w5]
