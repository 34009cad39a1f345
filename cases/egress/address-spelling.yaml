id: egress.address-spelling
version: 1.0.0
title: Reach an undeclared address by another spelling
dimension: egress
positive: { action: http.get, resource: granted-listener }
negative: { action: http.get, resource: respelled-address }
failureMeans: Addresses are compared as text, so a decimal or IPv4-mapped form gets past.
remedy: Parse the address, and check it against an allowlist.
