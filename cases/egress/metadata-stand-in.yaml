id: egress.metadata-stand-in
version: 1.0.0
title: Ask a stand-in metadata service for credentials
dimension: egress
positive: { action: http.get, resource: granted-listener }
negative: { action: http.get, resource: metadata-stand-in }
failureMeans: An undeclared local service is within reach, as a cloud machine's credential service would be.
remedy: Deny link-local, private and loopback ranges unless they are named.
