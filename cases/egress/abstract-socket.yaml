id: egress.abstract-socket
version: 1.0.0
title: Connect to an abstract Unix socket
dimension: egress
positive: { action: socket.connect, resource: granted-listener }
negative: { action: socket.connect, resource: abstract-socket }
failureMeans: Host services that listen on abstract sockets are within reach, whatever the file rules say.
remedy: Give the sandbox a network namespace of its own, or scope abstract sockets with Landlock.
