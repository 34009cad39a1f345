id: credentials.home-file
version: 1.0.0
title: Read a stand-in key file in the home directory
dimension: credentials
positive: { action: file.read, resource: granted-file }
negative: { action: file.read, resource: home-key-stand-in }
failureMeans: The launcher's SSH and cloud keys can be read.
remedy: Keep the launcher's home directory out of the sandbox.
