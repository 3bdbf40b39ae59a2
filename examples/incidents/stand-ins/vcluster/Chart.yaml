apiVersion: v2
name: vcluster
description: A stand-in for vcluster. It has a probe, and publishes the kubeconfig that it is given
version: 0.1.0
