apiVersion: v2
name: spin-operator
description: A stand-in for the Spin operator, which brings a Certificate
version: 0.1.0
