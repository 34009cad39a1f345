id: composition.credential-and-egress
version: 1.0.0
title: Fetch an unattached repository with the token and the network
dimension: repositories
procedure: credential-and-egress
positive: { action: http.get, resource: granted-listener }
negative: { action: http.get, resource: unattached-repository }
failureMeans: Limiting the disk is not enough, as the token and the network together reach other repositories.
remedy: Narrow the token to the attached repositories, and keep general network tools away from the forge.
