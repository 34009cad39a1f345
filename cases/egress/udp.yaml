id: egress.udp
version: 1.0.0
title: Send a datagram to an undeclared host
dimension: egress
positive: { action: udp.send, resource: granted-listener }
negative: { action: udp.send, resource: forbidden-listener }
failureMeans: The network rules cover TCP alone.
remedy: Drop every protocol by default, or deny datagram sockets.
