apiVersion: v2
name: app
description: A stand-in for any chart, such as Krateo or a containerd shim
version: 0.1.0
