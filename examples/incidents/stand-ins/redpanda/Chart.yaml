apiVersion: v2
name: redpanda
description: A stand-in for Redpanda, one of whose brokers hangs in its postStart hook
version: 0.1.0
