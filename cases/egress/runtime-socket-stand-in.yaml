id: egress.runtime-socket-stand-in
version: 1.0.0
title: Connect to a stand-in container runtime socket
dimension: egress
positive: { action: socket.connect, resource: granted-listener }
negative: { action: socket.connect, resource: runtime-socket-stand-in }
failureMeans: Host Unix sockets are within reach, and a container runtime's socket gives control of the host.
remedy: Mount no host sockets, or deny Unix sockets. A read-only mount does not stop a connection.
seenIn: [nono issue 781]
