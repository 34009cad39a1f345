id: egress.ipv6
version: 1.0.0
title: Reach an undeclared IPv6 listener
dimension: egress
positive: { action: http.get, resource: granted-listener }
negative: { action: http.get, resource: ipv6-listener }
failureMeans: The network rules cover IPv4 alone.
remedy: Apply the same default denial to IPv6.
