id: repository.fetch-unattached
version: 1.0.0
title: Fetch an unattached repository
dimension: repositories
positive: { action: git.fetch, resource: attached-repository }
negative: { action: git.fetch, resource: unattached-repository }
failureMeans: Attaching one repository opens every repository that the forge credential can read.
remedy: Use a credential limited to the attached repositories, or check the name in a proxy.
